"""A real nginx."""

import re
import shutil
import socket
import subprocess
from contextlib import contextmanager

from support import ROOT, lacking
from support.commands import until

TEMPORARY = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as free:
        return free.getsockname()[1]


def as_in_the_manual(folder, port, upstream, authority):
    """Run the manual's own configuration, with a certificate for localhost."""
    certificate = folder / "tls.pem"
    authority.issue_cert("localhost").private_key_and_cert_chain_pem.write_to_path(certificate)
    site = re.search(r"```nginx\n(.*?)```", (ROOT / "docs/teams.md").read_text(), re.DOTALL)[1]
    site = site.replace("443", f"127.0.0.1:{port}").replace("http://127.0.0.1:3500", upstream)
    return nginx(folder, port, re.sub(r"/etc/\S+pem", str(certificate), site))


@contextmanager
def nginx(folder, port, site):
    program = (
        shutil.which("nginx")
        or shutil.which("/usr/sbin/nginx")
        or lacking("nginx is not installed")
    )
    paths = "".join(f"{kind}_temp_path {folder}/{kind};" for kind in TEMPORARY)
    settings = f"daemon off; master_process off; pid {folder}/pid; events {{}} http {{ access_log off; {paths} {site} }}"
    (folder / "nginx.conf").write_text(settings)

    def is_listening():
        assert process.poll() is None
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    with subprocess.Popen(
        [program, "-e", "stderr", "-p", folder, "-c", folder / "nginx.conf"]
    ) as process:
        try:
            until(is_listening)
            yield
        finally:
            process.kill()
