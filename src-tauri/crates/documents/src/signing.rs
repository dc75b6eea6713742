//! Signing a PDF as PAdES B-B (ETSI EN 319 142-1), with the key and the certificates of a PKCS #12 file.

use aval_engine::{Instant, Phrase};
use aws_lc_rs::digest::{SHA256, digest};
use aws_lc_rs::rand::SystemRandom;
use aws_lc_rs::signature::{KeyPair, RSA_PKCS1_SHA256, RsaKeyPair};
use cms::cert::CertificateChoices;
use cms::content_info::{CmsVersion, ContentInfo};
use cms::signed_data::{EncapsulatedContentInfo, SignedData, SignerInfo};
use der::asn1::{Any, ObjectIdentifier, OctetString, SetOfVec};
use der::oid::db::{rfc5911, rfc5912};
use der::{Decode, Encode};
use lopdf::{Document, Object, StringFormat, dictionary};
use p12_keystore::error::Error;
use p12_keystore::{KeyStore, Pkcs12ImportPolicy, Pkcs12Limits};
use x509_cert::Certificate;
use x509_cert::attr::Attribute;
use x509_cert::ext::pkix::KeyUsage;
use x509_cert::spki::AlgorithmIdentifierOwned;

use crate::Unwritable;

const LARGEST_FILE_BYTES: usize = 100_000;
/// Beside the certificates, for the signature and its attributes.
const SPARE_BYTES: usize = 4096;
/// Holds the place of an offset, which is known only once the file is written.
const WIDEST_OFFSET: i64 = 9_999_999_999;
/// The widget is printed and locked, and the file has a signature and may only be appended to.
const WIDGET_FLAGS: i64 = 132;
const SIGNATURE_FLAGS: i64 = 3;

type Fault = Box<dyn std::error::Error>;

pub struct PdfSigner {
    key: RsaKeyPair,
    own: Certificate,
    issuers: Vec<Certificate>,
}

impl PdfSigner {
    /// The error says what is wrong with the file. Whether its issuer is to be trusted is for a validator to say.
    pub fn open(file: &[u8], password: &str, now: Instant) -> Result<Self, Phrase> {
        let no = |why: &str| Phrase::new(format!("certificate.{why}"));
        if file.len() > LARGEST_FILE_BYTES {
            return Err(no("unreadable"));
        }
        let limits = Pkcs12Limits::default().max_kdf_cost(3_000_000).allow_scrypt(false);
        let store = KeyStore::from_pkcs12_with_limits(file, password, Pkcs12ImportPolicy::Strict, &limits)
            .map_err(|error| {
                no(if matches!(error, Error::MacError(_)) { "password" } else { "unreadable" })
            })?;
        let (_, chain) = store.private_key_chain().ok_or_else(|| no("noKey"))?;
        let key = RsaKeyPair::from_pkcs8(chain.key().as_der()).map_err(|_| no("notRsa"))?;
        let all: Result<Vec<_>, _> =
            chain.certs().iter().map(|it| Certificate::from_der(it.as_der())).collect();
        let mut issuers = all.map_err(|_| no("unreadable"))?;
        let is_own = |it: &Certificate| {
            it.tbs_certificate().subject_public_key_info().subject_public_key.raw_bytes()
                == key.public_key().as_ref()
        };
        let own = issuers.remove(issuers.iter().position(is_own).ok_or_else(|| no("noKey"))?);
        let (facts, validity) = (own.tbs_certificate(), own.tbs_certificate().validity());
        let [from, to] =
            [validity.not_before, validity.not_after].map(|it| Instant::from(it.to_system_time()));
        if !(from..=to).contains(&now) {
            return Err(no("outOfDate").with("from", from).with("to", to));
        }
        let usage = facts.get_extension::<KeyUsage>().map_err(|_| no("unreadable"))?;
        if usage.is_some_and(|(_, it)| !it.digital_signature() && !it.non_repudiation()) {
            return Err(no("notForSigning"));
        }
        Ok(Self { key, own, issuers })
    }

    /// ICP-Brasil puts a CPF or a CNPJ after the name, which is left off.
    pub fn holder(&self) -> String {
        let subject = self.own.tbs_certificate().subject();
        let name = subject
            .common_name()
            .ok()
            .flatten()
            .map_or_else(|| subject.to_string(), |it| it.value().into_owned());
        name.split(':').next().unwrap_or_default().to_owned()
    }

    pub fn sign(&self, pdf: &[u8], now: Instant) -> Result<Vec<u8>, Unwritable> {
        self.signed(pdf, now)
            .map_err(|error| Unwritable::because(format!("the PDF could not be signed: {error}")))
    }

    fn certificates(&self) -> impl Iterator<Item = &Certificate> {
        [&self.own].into_iter().chain(&self.issuers)
    }

    /// The signature covers every byte of the file but those that hold it.
    fn signed(&self, pdf: &[u8], now: Instant) -> Result<Vec<u8>, Fault> {
        let sizes = self.certificates().map(|it| it.to_der().map(|der| der.len()));
        let room = sizes.sum::<Result<usize, _>>()? + SPARE_BYTES;
        let mut file = with_empty_signature(pdf, room, now)?;
        let place = |text: &str| {
            let start =
                memchr::memmem::rfind(&file, text.as_bytes()).ok_or("its empty signature was not written")?;
            Ok::<_, Fault>(start..start + text.len())
        };
        let contents = place(&format!("<{}>", "00".repeat(room)))?;
        let offsets = place(&[WIDEST_OFFSET; 3].map(|it| it.to_string()).join(" "))?;
        let (written, width) =
            (format!("{} {} {}", contents.start, contents.end, file.len() - contents.end), offsets.len());
        file[offsets].copy_from_slice(format!("{written:width$}").as_bytes());
        let signature = hex::encode(self.cms(&[&file[..contents.start], &file[contents.end..]].concat())?);
        let hole = file[contents.start + 1..contents.end - 1]
            .get_mut(..signature.len())
            .ok_or("its signature is too long")?;
        hole.copy_from_slice(signature.as_bytes());
        Ok(file)
    }

    /// A detached CAdES signature. The profile wants the certificate's hash among its attributes, and no time.
    fn cms(&self, content: &[u8]) -> Result<Vec<u8>, Fault> {
        let hash = |bytes: &[u8]| OctetString::new(digest(&SHA256, bytes).as_ref());
        let attribute = |oid: ObjectIdentifier, value| {
            Ok::<_, der::Error>(Attribute { oid, values: vec![value].try_into()? })
        };
        let signed = SetOfVec::try_from(vec![
            attribute(rfc5911::ID_CONTENT_TYPE, Any::encode_from(&rfc5911::ID_DATA)?)?,
            attribute(rfc5911::ID_MESSAGE_DIGEST, Any::encode_from(&hash(content)?)?)?,
            // SigningCertificateV2: a sequence that holds a list of one ESSCertIDv2, with its default of SHA-256.
            attribute(
                rfc5911::ID_AA_SIGNING_CERTIFICATE_V_2,
                Any::encode_from(&vec![vec![vec![hash(&self.own.to_der()?)?]]])?,
            )?,
        ])?;
        let mut signature = vec![0; self.key.public_modulus_len()];
        self.key.sign(&RSA_PKCS1_SHA256, &SystemRandom::new(), &signed.to_der()?, &mut signature)?;
        let sha256 = AlgorithmIdentifierOwned { oid: rfc5912::ID_SHA_256, parameters: None };
        let signer = SignerInfo {
            version: CmsVersion::V1,
            sid: cms::signed_data::SignerIdentifier::IssuerAndSerialNumber(
                cms::cert::IssuerAndSerialNumber {
                    issuer: self.own.tbs_certificate().issuer().clone(),
                    serial_number: self.own.tbs_certificate().serial_number().clone(),
                },
            ),
            digest_alg: sha256.clone(),
            signed_attrs: Some(signed),
            signature_algorithm: AlgorithmIdentifierOwned {
                oid: rfc5912::SHA_256_WITH_RSA_ENCRYPTION,
                parameters: Some(Any::null()),
            },
            signature: OctetString::new(signature)?,
            unsigned_attrs: None,
        };
        let data = SignedData {
            version: CmsVersion::V1,
            digest_algorithms: vec![sha256].try_into()?,
            encap_content_info: EncapsulatedContentInfo { econtent_type: rfc5911::ID_DATA, econtent: None },
            certificates: Some(
                Vec::from_iter(self.certificates().cloned().map(CertificateChoices::Certificate))
                    .try_into()?,
            ),
            crls: None,
            signer_infos: vec![signer].try_into()?,
        };
        Ok(ContentInfo { content_type: rfc5911::ID_SIGNED_DATA, content: Any::encode_from(&data)? }
            .to_der()?)
    }
}

/// Adds an invisible signature field, with `room` bytes for its value.
fn with_empty_signature(pdf: &[u8], room: usize, now: Instant) -> Result<Vec<u8>, Fault> {
    let mut document = Document::load_mem(pdf)?;
    let page = document.page_iter().next().ok_or("it has no page")?;
    let signature = document.add_object(dictionary! {
        "Type" => "Sig",
        "Filter" => "Adobe.PPKLite",
        "SubFilter" => "ETSI.CAdES.detached",
        "M" => Object::string_literal(now.format("D:%Y%m%d%H%M%SZ").to_string()),
        "ByteRange" => [0, WIDEST_OFFSET, WIDEST_OFFSET, WIDEST_OFFSET].map(Object::Integer).to_vec(),
        "Contents" => Object::String(vec![0; room], StringFormat::Hexadecimal),
    });
    let field = document.add_object(dictionary! {
        "Type" => "Annot",
        "Subtype" => "Widget",
        "FT" => "Sig",
        "T" => Object::string_literal("Signature"),
        "V" => signature,
        "P" => page,
        "F" => WIDGET_FLAGS,
        "Rect" => vec![Object::Integer(0); 4],
    });
    let fields = || vec![Object::Reference(field)];
    document.get_dictionary_mut(page)?.set("Annots", fields());
    document
        .catalog_mut()?
        .set("AcroForm", dictionary! { "Fields" => fields(), "SigFlags" => SIGNATURE_FLAGS });
    let mut file = Vec::new();
    document.save_to(&mut file)?;
    Ok(file)
}
