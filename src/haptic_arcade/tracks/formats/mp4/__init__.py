"""Haptics as a text track of an MP4 file. FFmpeg cannot write `wvtt`, so the boxes are ours."""
