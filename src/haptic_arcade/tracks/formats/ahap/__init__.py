"""Apple's AHAP.

Meta's tools export amplitude and frequency as their square roots, so each point's intensity and
sharpness is squared here, and lines join the results. A transient's sharpness is taken as it is.
"""
