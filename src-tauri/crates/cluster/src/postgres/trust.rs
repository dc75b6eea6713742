//! Which certificates the server may show.

use std::sync::Arc;

use rustls::client::WebPkiServerVerifier;
use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::crypto::aws_lc_rs;
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, ServerName, UnixTime};
use rustls::{CertificateError, ClientConfig, DigitallySignedStruct, Error, RootCertStore, SignatureScheme};
use tokio_postgres_rustls::MakeRustlsConnect;

use crate::Fault;

/// The authorities in that file, or with none the system's. Anyone can get a certificate from one of the system's,
/// so only a file's are trusted `whatever_the_name`.
pub(super) fn trusting(root_file: Option<&str>, whatever_the_name: bool) -> Result<MakeRustlsConnect, Fault> {
    let Some(file) = root_file else {
        let system = MakeRustlsConnect::with_native_certs();
        return Ok(system.map_err(|errors| format!("this machine trusts no certificate: {errors:?}"))?.0);
    };
    let unfit = |why: &dyn std::fmt::Display| format!("sslrootcert {file}: {why}");
    let mut roots = RootCertStore::empty();
    for certificate in CertificateDer::pem_file_iter(file).map_err(|error| unfit(&error))? {
        roots.add(certificate.map_err(|error| unfit(&error))?).map_err(|error| unfit(&error))?;
    }
    let provider = Arc::new(aws_lc_rs::default_provider());
    let whole = WebPkiServerVerifier::builder_with_provider(roots.into(), Arc::clone(&provider)).build();
    let whole = whole.map_err(|_| unfit(&"it has no certificate in PEM"))?;
    let verifier: Arc<dyn ServerCertVerifier> =
        if whatever_the_name { Arc::new(AnyName(whole)) } else { whole };
    let config = ClientConfig::builder_with_provider(provider).with_safe_default_protocol_versions()?;
    Ok(MakeRustlsConnect::new(
        config.dangerous().with_custom_certificate_verifier(verifier).with_no_client_auth(),
    ))
}

#[derive(Debug)]
struct AnyName(Arc<WebPkiServerVerifier>);

impl ServerCertVerifier for AnyName {
    fn verify_server_cert(
        &self,
        own: &CertificateDer<'_>,
        chain: &[CertificateDer<'_>],
        name: &ServerName<'_>,
        ocsp: &[u8],
        now: UnixTime,
    ) -> Result<ServerCertVerified, Error> {
        // The name is checked last, once the chain and the dates have passed.
        match self.0.verify_server_cert(own, chain, name, ocsp, now) {
            Err(Error::InvalidCertificate(
                CertificateError::NotValidForName | CertificateError::NotValidForNameContext { .. },
            )) => Ok(ServerCertVerified::assertion()),
            other => other,
        }
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        own: &CertificateDer<'_>,
        signed: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        self.0.verify_tls12_signature(message, own, signed)
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        own: &CertificateDer<'_>,
        signed: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        self.0.verify_tls13_signature(message, own, signed)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.0.supported_verify_schemes()
    }
}
