//! The client's end of the local socket: finding the hub, starting it, and outliving it.

use std::fs::File;
use std::sync::Arc;
use std::time::{Duration, Instant};

use agentui_base::data_dir::DataDir;
use agentui_base::platform::local_socket;
use agentui_base::runtime::off_thread;
use agentui_base::token::Token;
use agentui_base::worker;
use agentui_protocol::exposure::Exposure;
use agentui_protocol::{Build, Envelope, Request, Response, Wait};
use anyhow::{Context, anyhow, bail};
use serde_json::value::{RawValue, to_raw_value};
use tokio::io::{AsyncBufRead, AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::sync::Mutex;
use tokio::task::JoinHandle;
use tokio::time::sleep;

use crate::patience::{run_out, within};
use crate::{CallError, banner};

/// How long a hub may take to start, stop or respond to an ordinary request.
const PATIENCE: Duration = Duration::from_secs(20);
/// Shorter, because some clients show nothing while their hook runs.
const HOOK_PATIENCE: Duration = Duration::from_secs(5);
/// How long an older client leaves the newer one to start the next hub.
const HEAD_START: Duration = Duration::from_secs(2);
const POLL: Duration = Duration::from_millis(5);
const SILENT: &str = "the hub does not reply; end it with `agentui stop`";
const LARGEST_LOG: u64 = 1024 * 1024;

type Incoming = Box<dyn AsyncBufRead + Send + Unpin>;
/// A request as JSON. A large one is written once, however often it is sent.
type Encoded = Arc<RawValue>;

pub struct Link {
    dialer: Dialer,
    attendance: Mutex<Option<JoinHandle<()>>>,
}

#[derive(Clone)]
struct Dialer {
    data: Arc<DataDir>,
    agent_id: Arc<str>,
}

/// Why one try gave no response.
enum Miss {
    /// There was no hub, or it died. Every request is safe to send again.
    NoHub,
    /// A hub is there, and this process may not speak to it.
    Denied(std::io::Error),
    Unreadable(serde_json::Error),
}

/// What to do when the hub says that it is making way for a newer one.
#[derive(Clone, Copy)]
enum OnYielding {
    /// It yields to this very request, so this client is the newer one.
    Replace,
    AwaitSuccessor,
}

impl Link {
    pub fn new(data: DataDir, agent_id: &str) -> Self {
        Self { dialer: Dialer { data: Arc::new(data), agent_id: agent_id.into() }, attendance: Mutex::default() }
    }

    pub fn data(&self) -> &DataDir {
        &self.dialer.data
    }

    pub fn agent_id(&self) -> &str {
        &self.dialer.agent_id
    }

    /// Starts the hub if need be, and sends the request again if the hub dies before it responds.
    pub async fn request(&self, request: Request) -> anyhow::Result<Response> {
        self.attend().await?;
        within(PATIENCE, self.request_long(request)).await.context(SILENT)?
    }

    /// For work that takes as long as there is data.
    pub async fn request_long(&self, request: Request) -> anyhow::Result<Response> {
        self.attend().await?;
        let encoded = match request {
            Request::Create(_) | Request::Update { .. } => off_thread(move || encode(&request)).await?,
            _ => encode(&request)?,
        };
        Ok(self.dialer.exchange(|| Ok(Arc::clone(&encoded)), OnYielding::Replace).await?.0)
    }

    /// Parks again for the time that is left if the hub dies.
    pub async fn wait(&self, wait: Wait) -> anyhow::Result<Response> {
        self.attend().await?;
        let (timeout, started) = (Duration::from_millis(wait.timeout_ms), Instant::now());
        let remaining = || {
            let timeout_ms = timeout.saturating_sub(started.elapsed()).as_millis() as u64;
            encode(&Request::Wait(Wait { timeout_ms, ..wait.clone() }))
        };
        tokio::select! {
            biased;
            exchanged = self.dialer.exchange(remaining, OnYielding::AwaitSuccessor) => Ok(exchanged?.0),
            () = async { sleep(timeout).await; run_out(PATIENCE / 4).await } => Err(anyhow!(SILENT)),
        }
    }

    /// Neither starts nor replaces a hub. `None` if none is running.
    pub async fn request_if_running(&self, request: Request) -> Option<Response> {
        within(PATIENCE, self.park_if_running(request)).await?
    }

    /// The same for a request that the hub may keep for any length of time.
    pub async fn park_if_running(&self, request: Request) -> Option<Response> {
        let (response, _) = self.dialer.try_once(None, &encode(&request).ok()?).await.ok()?;
        Some(response).filter(|response| !matches!(response, Response::Stopped | Response::Yielding))
    }

    /// For a request with two responses. It starts the hub if need be, and the second is `None` if that hub dies.
    pub async fn request_twice(
        &self,
        request: Request,
    ) -> anyhow::Result<(Response, impl Future<Output = Option<Response>> + use<>)> {
        let encoded = encode(&request)?;
        let exchanged = self.dialer.exchange(|| Ok(Arc::clone(&encoded)), OnYielding::Replace);
        let (first, mut incoming) = within(HOOK_PATIENCE, exchanged).await.context(SILENT)??;
        Ok((first, async move { read_response(&mut incoming).await.ok() }))
    }

    /// Ends the hub and waits until it has gone. False if none was running.
    pub async fn stop(&self) -> anyhow::Result<bool> {
        let lock = self.data().hub_lock();
        let stopped = async {
            let mut was_running = false;
            while lock.exists() && self.data().try_hub_lock()?.is_none() {
                was_running = true;
                self.request_if_running(Request::Stop).await;
                sleep(POLL).await;
            }
            Ok(was_running)
        };
        let still_there = || format!("the hub did not stop; it is the process that holds {}", lock.display());
        within(PATIENCE, stopped).await.with_context(still_there)?
    }

    /// Keeps one connection open, through which this agent counts as present and notices the hub's death.
    async fn attend(&self) -> anyhow::Result<()> {
        let mut attendance = self.attendance.lock().await;
        if attendance.as_ref().is_some_and(|task| !task.is_finished()) {
            return Ok(());
        }
        let dialer = self.dialer.clone();
        let exposure = Exposure::from_env()?;
        let mut incoming = dialer.attend(exposure).await?;
        if exposure.host.is_some()
            && let Some(Response::Status(hub)) = self.request_if_running(Request::Status).await
        {
            banner::warn(&hub, Token::load(self.data()).ok().as_ref());
        }
        *attendance = Some(tokio::spawn(async move {
            loop {
                match read_response(&mut incoming).await {
                    Ok(Response::Stopped) => return,
                    Ok(Response::Yielding) => dialer.await_successor().await,
                    _ => {}
                }
                match dialer.exchange(|| encode(&Request::Attend(exposure)), OnYielding::Replace).await {
                    Ok((Response::Done, next)) => incoming = next,
                    Ok(_) | Err(_) => return,
                }
            }
        }));
        Ok(())
    }
}

impl Drop for Link {
    fn drop(&mut self) {
        self.attendance.get_mut().iter().for_each(JoinHandle::abort);
    }
}

impl Dialer {
    /// A new call outranks a stop that is under way.
    async fn attend(&self, exposure: Exposure) -> anyhow::Result<Incoming> {
        let attended = async {
            loop {
                match self.exchange(|| encode(&Request::Attend(exposure)), OnYielding::Replace).await? {
                    (Response::Done, incoming) => return Ok(incoming),
                    (Response::Stopped, _) => sleep(POLL).await,
                    (other, _) => return Err(CallError::from(other).into()),
                }
            }
        };
        within(PATIENCE, attended).await.context(SILENT)?
    }

    async fn exchange(
        &self,
        request: impl Fn() -> serde_json::Result<Encoded>,
        on_yielding: OnYielding,
    ) -> anyhow::Result<(Response, Incoming)> {
        let mut build = Some(Build::current());
        let mut failing_since = Instant::now();
        loop {
            let sent = Instant::now();
            match self.try_once(build.clone(), &request()?).await {
                Ok((Response::Yielding, _)) => match on_yielding {
                    OnYielding::AwaitSuccessor => self.await_successor().await,
                    // Claiming to be newer once is enough.
                    OnYielding::Replace => build = None,
                },
                Ok(exchanged) => return Ok(exchanged),
                Err(Miss::Unreadable(error)) => {
                    bail!("cannot read the hub's response ({error}); restart this client, so that both are one version")
                }
                Err(Miss::Denied(error)) => bail!("cannot reach the hub: {error}"),
                Err(Miss::NoHub) if sent.elapsed() > HEAD_START => failing_since = Instant::now(),
                Err(Miss::NoHub) if failing_since.elapsed() > PATIENCE => {
                    bail!("cannot reach the hub; see {}", self.data.hub_log().display());
                }
                Err(Miss::NoHub) => self.start_hub().await.context("cannot start the hub")?,
            }
        }
    }

    async fn try_once(&self, build: Option<Build>, request: &Encoded) -> Result<(Response, Incoming), Miss> {
        let mut stream = local_socket::connect(self.data.path()).await.map_err(|error| match error.kind() {
            // Elsewhere the data folder is at fault, and starting a hub says how.
            std::io::ErrorKind::PermissionDenied if cfg!(windows) => Miss::Denied(error),
            _ => Miss::NoHub,
        })?;
        let envelope =
            Envelope { build, agent: self.agent_id.to_string(), takes_typed_errors: true, request: &**request };
        let line = serde_json::to_vec(&envelope).expect("an envelope is plain data");
        for piece in [&line[..], b"\n"] {
            stream.write_all(piece).await.map_err(|_| Miss::NoHub)?;
        }
        let mut incoming: Incoming = Box::new(BufReader::new(stream));
        Ok((read_response(&mut incoming).await?, incoming))
    }

    async fn await_successor(&self) {
        let (started, status) = (Instant::now(), encode(&Request::Status).expect("this request is plain data"));
        while started.elapsed() < HEAD_START
            && !matches!(self.try_once(None, &status).await, Ok((Response::Status(_), _)))
        {
            sleep(POLL * 4).await;
        }
    }

    /// Returns once this process's candidate is serving, or after a pause if another holds the lock.
    async fn start_hub(&self) -> anyhow::Result<()> {
        self.data.create()?;
        if self.data.try_hub_lock()?.is_none() {
            sleep(POLL).await;
            return Ok(());
        }
        let path = self.data.hub_log();
        if path.metadata().is_ok_and(|log| log.len() > LARGEST_LOG) {
            // Windows does not let a file that is open for appending be cut.
            File::create(&path).ok();
        }
        let log = File::options().create(true).append(true).open(&path);
        let log = log.with_context(|| format!("cannot write {}", path.display()))?;
        let mut command = worker::hub_command(&self.data)?;
        command.env("AGENT_UI_DATA_DIR", self.data.path()).env("AGENT_UI_LIBRARY_DIR", self.data.library()).stderr(log);
        match worker::start(command).await {
            Err(error) if error.is::<worker::EndedEarly>() => sleep(POLL * 20).await,
            outcome => outcome?,
        }
        Ok(())
    }
}

fn encode(request: &Request) -> serde_json::Result<Encoded> {
    to_raw_value(request).map(Arc::from)
}

async fn read_response(incoming: &mut Incoming) -> Result<Response, Miss> {
    let mut line = Vec::new();
    if incoming.read_until(b'\n', &mut line).await.is_err() || !line.ends_with(b"\n") {
        return Err(Miss::NoHub);
    }
    serde_json::from_slice(&line).map_err(Miss::Unreadable)
}
