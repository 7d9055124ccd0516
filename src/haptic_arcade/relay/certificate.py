"""A certificate of our own making. Browsers warn of it, and then let the page use a microphone."""

import contextlib
import datetime
import ssl
import time
from pathlib import Path

from haptic_arcade.errors import ArcadeError
from haptic_arcade.files import replacing
from haptic_arcade.relay.server import tls_context

# Apple's systems refuse one that lasts over 825 days.
LASTS_DAYS, RENEW_AFTER_DAYS = 800, 700


def _made() -> bytes:
    from cryptography import x509  # noqa: PLC0415 - it is wanted once in two years
    from cryptography.hazmat.primitives import hashes, serialization  # noqa: PLC0415
    from cryptography.hazmat.primitives.asymmetric import ec  # noqa: PLC0415

    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.datetime.now(datetime.UTC)
    name = x509.Name.from_rfc4514_string("CN=Haptic Arcade")
    certificate = x509.CertificateBuilder(
        issuer_name=name,
        subject_name=name,
        public_key=key.public_key(),
        serial_number=x509.random_serial_number(),
        not_valid_before=now - datetime.timedelta(days=1),
        not_valid_after=now + datetime.timedelta(days=LASTS_DAYS),
    ).add_extension(x509.SubjectAlternativeName([x509.DNSName("localhost")]), critical=False)
    pem, plain = serialization.Encoding.PEM, serialization.NoEncryption()
    secret = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, plain)
    return secret + certificate.sign(key, hashes.SHA256()).public_bytes(pem)


def own_tls(path: Path) -> ssl.SSLContext:
    """Its certificate is kept, so that a phone that has accepted it does not ask again."""
    with contextlib.suppress(OSError, ArcadeError):
        if time.time() - path.stat().st_mtime < RENEW_AFTER_DAYS * 86_400:
            return tls_context(path, None)
    with replacing(path) as draft:
        draft.touch(0o600)
        draft.write_bytes(_made())
    return tls_context(path, None)
