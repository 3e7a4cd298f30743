"""Create the self-signed TLS certificate for serving the local network. Browsers warn about it once."""

import ipaddress
import socket
from datetime import UTC, datetime, timedelta
from pathlib import Path

import psutil
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.x509.oid import ExtendedKeyUsageOID, NameOID

from app.store import data_directory

CERTIFICATE_FILENAME = "lan-certificate.pem"
KEY_FILENAME = "lan-key.pem"
VALIDITY_PERIOD = timedelta(days=800)  # iPadOS rejects more than 825 days
VIRTUAL_ADAPTER_PREFIXES = ("docker", "br-", "veth", "virbr", "vethernet", "vmnet", "vbox", "utun", "tun")


def list_lan_addresses() -> list[str]:
    """Return this host's IPv4 addresses, with those of physical adapters first."""
    active_adapter_names = {name for name, adapter in psutil.net_if_stats().items() if adapter.isup}
    ranked_addresses = sorted(
        (name.lower().startswith(VIRTUAL_ADAPTER_PREFIXES), entry.address)
        for name, entries in psutil.net_if_addrs().items()
        for entry in entries
        if name in active_adapter_names and entry.family == socket.AF_INET
    )
    return [address for _, address in ranked_addresses if not address.startswith(("127.", "169.254."))]


def ensure_self_signed_certificate(addresses: list[str]) -> tuple[Path, Path]:
    """Return the paths of a certificate that is valid for `addresses` and of its private key.

    An existing certificate is reused while it is valid, so that a tablet has to accept it only once.
    """
    alternative_names = [
        x509.DNSName("localhost"),
        *(x509.IPAddress(ipaddress.ip_address(address)) for address in ("127.0.0.1", *addresses)),
    ]
    certificate_path = data_directory.resolve_path(CERTIFICATE_FILENAME)
    if not certificate_path.exists() or not _is_certificate_reusable(certificate_path, alternative_names):
        _create_certificate(alternative_names)
    return certificate_path, data_directory.resolve_path(KEY_FILENAME)


def compute_certificate_fingerprint(path: Path) -> str:
    return x509.load_pem_x509_certificate(path.read_bytes()).fingerprint(hashes.SHA256()).hex(":").upper()


def _is_certificate_reusable(path: Path, required_names: list[x509.GeneralName]) -> bool:
    certificate = x509.load_pem_x509_certificate(path.read_bytes())
    certificate_names = certificate.extensions.get_extension_for_class(x509.SubjectAlternativeName).value
    return set(required_names) <= set(certificate_names) and certificate.not_valid_after_utc > datetime.now(
        UTC
    ) + timedelta(days=30)


def _create_certificate(alternative_names: list[x509.GeneralName]) -> None:
    private_key = ec.generate_private_key(ec.SECP256R1())
    subject = x509.Name([x509.NameAttribute(NameOID.COMMON_NAME, "Crosscheck")])
    valid_from = datetime.now(UTC) - timedelta(days=1)
    certificate = (
        x509.CertificateBuilder(subject, subject, private_key.public_key(), x509.random_serial_number())
        .not_valid_before(valid_from)
        .not_valid_after(valid_from + VALIDITY_PERIOD)
        .add_extension(x509.SubjectAlternativeName(alternative_names), critical=False)
        .add_extension(x509.ExtendedKeyUsage([ExtendedKeyUsageOID.SERVER_AUTH]), critical=False)
        .sign(private_key, hashes.SHA256())
    )
    encoding = serialization.Encoding.PEM
    with data_directory.write_atomically(KEY_FILENAME) as output_file:
        output_file.write(
            private_key.private_bytes(
                encoding, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
            )
        )
    with data_directory.write_atomically(CERTIFICATE_FILENAME) as output_file:
        output_file.write(certificate.public_bytes(encoding))
