use std::error::Error;
use std::fmt::{Debug, Display};
use std::io::{Read, Write};
use std::net::{TcpListener, TcpStream};
use std::path::PathBuf;

use tare_engine::Settings;
use tare_gateway::{BadUpstream, Gateway, Hosts, MAX_BODY_BYTES, Options, Upstream};

#[test]
fn types_keep_their_traits_and_fields() {
    implement!(Upstream => Clone + Debug + Display + Eq);
    implement!(BadUpstream => Error + Send + Sync);
    implement!(Options => Clone + Send + Sync);
    implement!(Hosts => Debug + Default);
    has_fields!(Options {
        upstream: Upstream,
        store_folder: PathBuf,
        project: String,
        settings: Settings
    });
    has_fields!(Options { exclude: Vec<String>, hosts: Vec<String> });
    has_fields!(Options { shrinks: bool, refers_back: bool, records_usage: bool });
    let upstream: Upstream = "https://a.example/v1".parse().unwrap();
    assert_eq!((upstream.host(), upstream.path()), ("a.example", "/v1"));
    assert!(matches!("a b".parse::<Upstream>(), Err(BadUpstream { .. })));
    assert!(!Hosts::default().admit(&hyper::HeaderMap::new()));
    assert_eq!(MAX_BODY_BYTES, 64_usize << 20);
}

#[test]
fn a_gateway_relays_a_request() {
    let [provider, listener] = [(); 2].map(|()| TcpListener::bind("127.0.0.1:0").unwrap());
    let upstream = format!("http://{}", provider.local_addr().unwrap()).parse().unwrap();
    let mut client = TcpStream::connect(listener.local_addr().unwrap()).unwrap();
    let folder = tempfile::tempdir().unwrap();
    let gateway = Gateway::start(listener, Options::new(upstream, folder.path().into())).unwrap();
    client.write_all(b"GET /models HTTP/1.1\r\nhost: localhost\r\n\r\n").unwrap();
    let mut start = [0; 11];
    provider.accept().unwrap().0.read_exact(&mut start).unwrap();
    assert_eq!((&start, gateway.requests()), (b"GET /models", 1_u64));
}
