"""The HTTP client for downloads, which follows the system's proxy settings."""

import urllib.request

import httpx2

from core.errors import InputError


class _SystemProxyTransport(httpx2.BaseTransport):
    """Chooses a proxy for each request.

    The default client sets up every configured proxy at once, so it fails on an `all_proxy` that
    it cannot speak to, such as GNOME's `socks://`, even if `https_proxy` would be the one used.
    """

    def __init__(self) -> None:
        self._transports: dict[str | None, httpx2.HTTPTransport] = {}

    def handle_request(self, request: httpx2.Request) -> httpx2.Response:
        proxy = _get_proxy(request.url)
        if proxy not in self._transports:
            try:
                self._transports[proxy] = httpx2.HTTPTransport(proxy=proxy)
            except (ValueError, httpx2.InvalidURL) as error:
                # The URL is left out of the message because it may contain a password.
                raise InputError(
                    "The proxy setting is not an http://, https:// or socks5:// address. "
                    f"Check {request.url.scheme}_proxy and all_proxy."
                ) from error
        return self._transports[proxy].handle_request(request)

    def close(self) -> None:
        for transport in self._transports.values():
            transport.close()


def create_client(timeout_seconds: float) -> httpx2.Client:
    """A client that sends no account token and no usage report."""
    return httpx2.Client(
        transport=_SystemProxyTransport(),
        headers={"User-Agent": "token-tower", "Accept-Encoding": "identity"},
        follow_redirects=True,
        timeout=timeout_seconds,
    )


def _get_proxy(url: httpx2.URL) -> str | None:
    proxies = urllib.request.getproxies()
    proxy = proxies.get(url.scheme) or proxies.get("all")
    if not proxy or urllib.request.proxy_bypass(url.netloc.decode()):
        return None
    return proxy.replace("socks://", "socks5h://") if "://" in proxy else f"http://{proxy}"
