//! The proxy and the certificate authorities through which an `https` upstream is reached.

use std::io;
use std::path::Path;
use std::sync::Arc;

use hyper_util::client::proxy::matcher::Matcher;
use rustls::pki_types::CertificateDer;
use rustls::pki_types::pem::PemObject;
use rustls::{ClientConfig, RootCertStore};

/// By default, the proxy in `HTTPS_PROXY` and the system's authorities.
#[derive(Clone, Default)]
pub struct Network {
    proxy: Option<(String, String)>,
    authorities: Vec<CertificateDer<'static>>,
}

impl Network {
    /// Goes through the proxy at `url`, but for the hosts in `exceptions`, a list like `NO_PROXY`.
    pub fn use_proxy(&mut self, url: String, exceptions: String) {
        self.proxy = Some((url, exceptions));
    }

    /// Trusts the authorities in a PEM file too.
    pub fn trust(&mut self, file: &Path) -> io::Result<()> {
        let read = CertificateDer::pem_file_iter(file).and_then(Iterator::collect);
        let found: Vec<_> = read.map_err(io::Error::other)?;
        if found.is_empty() {
            return Err(io::Error::other("it holds no certificate in PEM format"));
        }
        self.authorities.extend(found);
        Ok(())
    }

    pub(super) fn proxies(&self) -> Matcher {
        match &self.proxy {
            Some((url, exceptions)) => Matcher::builder().https(url).no(exceptions).build(),
            None => Matcher::from_env(),
        }
    }

    pub(super) fn tls(&self) -> io::Result<ClientConfig> {
        let mut roots = RootCertStore::empty();
        roots.add_parsable_certificates(rustls_native_certs::load_native_certs().certs);
        roots.add_parsable_certificates(self.authorities.iter().cloned());
        if roots.is_empty() {
            return Err(io::Error::other("this system has no root certificates"));
        }
        #[expect(deprecated, reason = "the alternative, AWS-LC, is a large C library")]
        let ciphers = Arc::new(rustls::crypto::ring::default_provider());
        let versions =
            ClientConfig::builder_with_provider(ciphers).with_safe_default_protocol_versions();
        Ok(versions.map_err(io::Error::other)?.with_root_certificates(roots).with_no_client_auth())
    }
}
