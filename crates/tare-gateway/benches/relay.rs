//! The time that the gateway adds to a large request, how that grows, and its peak memory.
//!
//! The gateway runs in a second process of this program, so that its memory is its own.

#![expect(clippy::unwrap_used, reason = "a failed step ends the benchmark")]

#[expect(dead_code, reason = "shared with the tests")]
#[path = "../tests/gateway/conversation.rs"]
mod conversation;
#[path = "../tests/gateway/wire.rs"]
mod wire;

use std::io::{self, BufRead, BufReader};
use std::net::{SocketAddr, TcpListener};
use std::process::{Child, Command, Stdio};
use std::sync::Barrier;
use std::time::{Duration, Instant};
use std::{env, fs, thread};

use tare_gateway::{Gateway, Options};

use self::conversation::{APIS, Api, Step, read, shell, source, test_run};
use self::wire::{Connection, STREAM_HEAD};

const REQUEST_BYTES: usize = 1_000_000;
const ROUNDS: usize = 100;
const STREAMS: usize = 50;
const GROWTH_ROUNDS: usize = 5;

fn main() {
    if let [_, flag, upstream] = &env::args().collect::<Vec<_>>()[..]
        && flag == "--relay-to"
    {
        return relay_to(upstream);
    }
    println!("A 1 MB request with one new result; medians of {ROUNDS}");
    APIS.into_iter().for_each(time_requests);
    println!("{STREAMS} streams at once, each for a 1 MB request");
    [1, 20].into_iter().for_each(weigh_streams);
    println!("One request in which every result is new; medians of {GROWTH_ROUNDS}");
    time_growth();
    println!("One request of 40 MB");
    weigh_request("blank lines", shell("job", "\n".repeat(20_000_000)));
    let points = serde_json::json!({"points": "POINTS"});
    weigh_request("tiny values", Step { tool: "plot", input: points, ..test_run() });
}

fn answering_provider() -> SocketAddr {
    wire::serve(|_, mut connection| {
        connection.send("HTTP/1.1 200 OK", b"{}");
        Some(connection)
    })
}

/// The calls are made at once, so that the model has answered none of their results.
fn time_growth() {
    let (api, provider) = (Api::Messages, answering_provider());
    let time = |count: usize| {
        let mut body = api.body(&Vec::from_iter((0..count).map(step)));
        body["messages"].as_array_mut().unwrap()[1..].sort_by_key(|it| it["role"] == "user");
        let (relay, body) = (Relay::to(provider), body.to_string());
        let (mut connection, start) = (Connection::to(relay.address), Instant::now());
        connection.send(&head(api), body.as_bytes());
        assert_eq!(connection.receive().unwrap().body, b"{}");
        start.elapsed()
    };
    let rounds = (0..GROWTH_ROUNDS).map(|_| (time(200), time(2000)));
    let (few, many): (Vec<_>, Vec<_>) = rounds.unzip();
    let (few, many) = (median(few), median(many));
    println!("  200 results: {few:.2?}; 2,000: {many:.2?} ({:.1}x)", many.div_duration_f64(few));
}

fn weigh_request(name: &str, step: Step) {
    let (api, relay) = (Api::Messages, Relay::to(answering_provider()));
    let points = format!("[{}0]", "0,".repeat(20_000_000));
    let body = api.body(&[step]).to_string().replace("\"POINTS\"", &points);
    let mut connection = Connection::to(relay.address);
    connection.send(&head(api), body.as_bytes());
    let status = connection.receive().unwrap().head.remove(0);
    let peak = relay.peak_memory().unwrap_or_else(|| "unknown".to_owned());
    println!("  {name}: {status}, peak memory {peak}");
}

fn relay_to(upstream: &str) {
    let (folder, listener) =
        (tempfile::tempdir().unwrap(), TcpListener::bind("127.0.0.1:0").unwrap());
    println!("{}", listener.local_addr().unwrap());
    let options = Options::new(upstream.parse().unwrap(), folder.path().join("store"));
    let _gateway = Gateway::start(listener, options).unwrap();
    io::read_to_string(io::stdin()).unwrap();
}

/// A gateway that ends when its stdin is closed.
struct Relay {
    process: Child,
    address: SocketAddr,
}

impl Relay {
    fn to(provider: SocketAddr) -> Self {
        let mut command = Command::new(env::current_exe().unwrap());
        command.args(["--relay-to", &format!("http://{provider}")]);
        let mut process = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let line = BufReader::new(process.stdout.take().unwrap()).lines().next().unwrap();
        Self { process, address: line.unwrap().parse().unwrap() }
    }

    /// Only Linux tells.
    fn peak_memory(&self) -> Option<String> {
        let status = fs::read_to_string(format!("/proc/{}/status", self.process.id())).ok()?;
        status.lines().find_map(|line| Some(line.strip_prefix("VmHWM:")?.trim().to_owned()))
    }
}

impl Drop for Relay {
    fn drop(&mut self) {
        self.process.wait().unwrap();
    }
}

/// In turn: two new files, a file read again, and a test run.
fn step(number: usize) -> Step {
    let file = |number| read(&format!("/{number}.rs"), &source(&format!("v{number}"), 100), 0..100);
    match number % 4 {
        2 => file(number - 2),
        3 => test_run(),
        _ => file(number),
    }
}

/// A conversation that is one step short of the size. Each step is sent on its way there.
fn grow(api: Api, mut send: impl FnMut(&str)) -> Vec<Step> {
    let mut steps = Vec::new();
    loop {
        steps.push(step(steps.len()));
        let body = api.body(&steps).to_string();
        send(&body);
        if body.len() >= REQUEST_BYTES {
            return steps;
        }
    }
}

fn head(api: Api) -> String {
    format!("POST {} HTTP/1.1\r\nhost: localhost", api.path())
}

fn time_requests(api: Api) {
    let provider = answering_provider();
    let relay = Relay::to(provider);
    let mut routes = [provider, relay.address].map(Connection::to);
    let time = |connection: &mut Connection, body: &str| {
        let start = Instant::now();
        connection.send(&head(api), body.as_bytes());
        assert_eq!(connection.receive().unwrap().body, b"{}");
        start.elapsed()
    };
    let history = grow(api, |body| _ = time(&mut routes[1], body));
    let mut times = [Vec::new(), Vec::new()];
    for round in 0..ROUNDS {
        // A re-read is of a file in the history, and no round repeats another's call.
        let mut new = step(round);
        new.input["round"] = round.into();
        let body = api.body(&[&history[..], &[new]].concat()).to_string();
        routes.iter_mut().zip(&mut times).for_each(|(route, times)| times.push(time(route, &body)));
    }
    let [direct, relayed] = times.map(median);
    let (added, ratio) = (relayed.saturating_sub(direct), relayed.div_duration_f64(direct));
    println!(
        "  {api:?}: {direct:.2?} direct, {relayed:.2?} relayed, {added:.2?} added ({ratio:.1}x)"
    );
}

fn median(mut times: Vec<Duration>) -> Duration {
    times.sort();
    times[times.len() / 2]
}

fn weigh_streams(megabytes: usize) {
    let api = Api::Messages;
    let events = format!("data: {{\"text\":\"{}\"}}\n\n", "x".repeat(81)).repeat(100);
    let provider = wire::serve(move |_, mut connection| {
        connection.write(STREAM_HEAD);
        (0..megabytes * 100).for_each(|_| connection.send_chunk(events.as_bytes()));
        connection.send_chunk(b"");
        Some(connection)
    });
    let (relay, history, all_open) =
        (Relay::to(provider), grow(api, |_| ()), Barrier::new(STREAMS));
    let stream = |number: usize| {
        let body = api.body(&[&history[..], &[step(number)]].concat()).to_string();
        let mut connection = Connection::to(relay.address);
        connection.send(&head(api), body.as_bytes());
        connection.receive_head().unwrap();
        // Meanwhile the provider writes on, and nothing is read.
        all_open.wait();
        let lengths = std::iter::from_fn(|| Some(connection.receive_chunk()?.len()));
        assert_eq!(lengths.take_while(|&it| it > 0).sum::<usize>(), megabytes * 1_000_000);
    };
    thread::scope(|scope| (0..STREAMS).for_each(|number| _ = scope.spawn(move || stream(number))));
    let peak = relay.peak_memory().unwrap_or_else(|| "unknown".to_owned());
    println!("  {megabytes} MB a stream: peak memory {peak}");
}
