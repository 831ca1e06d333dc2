//! Both ends of an HTTP exchange on loopback. A client library would tidy the bytes under test.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{Shutdown, SocketAddr, TcpListener, TcpStream};
use std::thread;
use std::time::Duration;

/// A request or a response.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Message {
    /// `POST /route`, or the status.
    pub start: String,
    /// Sorted, in small letters, and without those that belong to one connection.
    pub headers: Vec<(String, String)>,
    pub body: String,
}

impl Message {
    pub fn new<'a>(
        start: &str,
        headers: impl IntoIterator<Item = (&'a str, &'a str)>,
        body: &str,
    ) -> Self {
        let own = ["connection", "content-length", "date", "host", "transfer-encoding"];
        let headers =
            headers.into_iter().map(|(name, value)| (name.to_lowercase(), value.to_owned()));
        let mut headers: Vec<_> =
            headers.filter(|(name, _)| !own.contains(&name.as_str())).collect();
        headers.sort();
        Self { start: start.to_owned(), headers, body: body.to_owned() }
    }

    fn write(&self, mut stream: &TcpStream, first_lines: &str) -> io::Result<()> {
        let headers: String =
            self.headers.iter().map(|(name, it)| format!("{name}: {it}\r\n")).collect();
        let (length, body) = (self.body.len(), &self.body);
        let text = format!(
            "{first_lines}\r\n{headers}connection: close\r\ncontent-length: {length}\r\n\r\n{body}"
        );
        stream.write_all(text.as_bytes())
    }

    fn read(stream: &TcpStream) -> io::Result<Self> {
        let mut reader = BufReader::new(stream);
        let first = line(&mut reader)?;
        let start = match first.strip_prefix("HTTP/1.1 ") {
            Some(status) => status.split(' ').next().unwrap_or_default(),
            None => first.trim_end_matches(" HTTP/1.1"),
        };
        let mut headers = Vec::new();
        while let Some((name, value)) = line(&mut reader)?.split_once(':') {
            headers.push((name.to_lowercase(), value.trim().to_owned()));
        }
        let header = |name| headers.iter().find(|it| it.0 == name).map(|it| &it.1);
        let mut body = Vec::new();
        if header("transfer-encoding").is_some() {
            while let size @ 1.. =
                u64::from_str_radix(&line(&mut reader)?, 16).map_err(io::Error::other)?
            {
                reader.by_ref().take(size).read_to_end(&mut body)?;
                line(&mut reader)?;
            }
        } else if let Some(length) = header("content-length") {
            reader.take(length.parse().map_err(io::Error::other)?).read_to_end(&mut body)?;
        }
        let headers = headers.iter().map(|(name, value)| (name.as_str(), value.as_str()));
        Ok(Self::new(start, headers, &String::from_utf8_lossy(&body)))
    }
}

fn line(reader: &mut impl BufRead) -> io::Result<String> {
    reader.lines().next().unwrap_or_else(|| Err(io::ErrorKind::UnexpectedEof.into()))
}

/// A provider on a free port.
pub struct Upstream(TcpListener);

impl Upstream {
    pub fn bind() -> io::Result<Self> {
        TcpListener::bind("127.0.0.1:0").map(Self)
    }

    pub fn address(&self) -> io::Result<SocketAddr> {
        self.0.local_addr()
    }

    /// Sends `request` to `gateway`, and answers what arrives here with `response`. Returns what
    /// arrived here, and what came back.
    pub fn exchange(
        &self,
        gateway: SocketAddr,
        request: &Message,
        response: &Message,
        limit: Duration,
    ) -> io::Result<(Option<Message>, Option<Message>)> {
        // A limit of zero is an error here, and so the exchange is not tried.
        let limited = |stream: TcpStream| {
            stream.set_read_timeout(Some(limit))?;
            stream.set_write_timeout(Some(limit)).map(|()| stream)
        };
        let serve = || {
            let stream = limited(self.0.accept()?.0)?;
            let arrived = Message::read(&stream)?;
            response.write(&stream, &format!("HTTP/1.1 {} Lab", response.start))?;
            io::Result::Ok(arrived)
        };
        let ask = || {
            let stream = limited(TcpStream::connect(gateway)?)?;
            request.write(&stream, &format!("{} HTTP/1.1\r\nhost: {gateway}", request.start))?;
            Message::read(&stream)
        };
        thread::scope(|scope| {
            let server = scope.spawn(serve);
            let answer = ask().ok();
            // Wakes the server if nothing was forwarded. Otherwise it is taken off the queue below.
            let waker = TcpStream::connect(self.address()?)?;
            waker.shutdown(Shutdown::Write)?;
            let arrived = server.join().ok().and_then(Result::ok);
            self.0.set_nonblocking(true)?;
            while self.0.accept().is_ok() {}
            self.0.set_nonblocking(false)?;
            Ok((arrived, answer))
        })
    }
}
