//! Passing a request to the app, and its reply back. It follows no redirect, and streams both ways.

use std::net::SocketAddr;
use std::sync::Arc;
use std::task::{Context, Poll};
use std::time::Duration;

use agentui_base::sync::lock;
use agentui_core::preview::app::Target;
use agentui_core::text::escape_html;
use axum::body::Body;
use axum::extract::Request;
use axum::http::{HeaderValue, StatusCode, Uri, Version, header};
use axum::response::{IntoResponse, Response};
use futures_util::future::BoxFuture;
use hyper::upgrade::OnUpgrade;
use hyper_util::client::legacy::Client;
use hyper_util::rt::{TokioExecutor, TokioIo};
use tokio::net::TcpStream;

use super::guard::Visit;
use super::headers::{self, Purpose};
use super::{App, html};

/// Under the five seconds after which Node drops an idle connection, so that no request meets one as it closes.
const KEEP_IDLE_FOR: Duration = Duration::from_secs(2);

pub struct Upstream(Client<OneServer, Body>);

/// Connects to the app whatever address it is asked for, so that no request can lead anywhere else.
#[derive(Clone)]
struct OneServer(Arc<[SocketAddr]>);

impl tower_service::Service<Uri> for OneServer {
    type Response = TokioIo<TcpStream>;
    type Error = std::io::Error;
    type Future = BoxFuture<'static, std::io::Result<Self::Response>>;

    fn poll_ready(&mut self, _: &mut Context) -> Poll<std::io::Result<()>> {
        Poll::Ready(Ok(()))
    }

    fn call(&mut self, _: Uri) -> Self::Future {
        let addresses = Arc::clone(&self.0);
        Box::pin(async move {
            let stream = TcpStream::connect(&addresses[..]).await?;
            stream.set_nodelay(true)?;
            Ok(TokioIo::new(stream))
        })
    }
}

impl Upstream {
    pub fn new(target: &Target) -> Self {
        let server = OneServer(target.addresses().into());
        Self(Client::builder(TokioExecutor::new()).pool_idle_timeout(KEEP_IDLE_FOR).build(server))
    }

    pub(super) async fn forward(&self, app: &App, visit: &Visit, mut request: Request) -> Response {
        let path = request.uri().path_and_query().map(|path| path.as_str()).filter(|path| path.starts_with('/'));
        let Some(uri) = path.and_then(|path| format!("{}{path}", visit.target.origin()).parse().ok()) else {
            return (StatusCode::BAD_REQUEST, "This is not a path.").into_response();
        };
        *request.uri_mut() = uri;
        let browser = request.headers().contains_key(header::UPGRADE).then(|| hyper::upgrade::on(&mut request));
        let purpose = headers::purpose(request.headers());
        let is_framed = request.headers().get("sec-fetch-dest").is_some_and(|destination| destination == "iframe");
        headers::for_app(request.headers_mut(), visit, purpose);

        let mut response = match self.0.request(request).await {
            Ok(response) => response.map(Body::new),
            Err(_) => not_answering(&visit.target),
        };
        if is_framed && response.status().is_redirection() {
            offer_a_tab(&mut response, visit);
        }
        // An old server closes each connection, and the browser need not.
        *response.version_mut() = Version::HTTP_11;
        let is_upgraded = response.status() == StatusCode::SWITCHING_PROTOCOLS;
        if let Some(browser) = browser.filter(|_| is_upgraded) {
            tokio::spawn(join(browser, hyper::upgrade::on(&mut response)));
        }
        let page = (purpose != Purpose::Other).then(|| headers::coding_of_page(response.headers())).flatten();
        if purpose == Purpose::Navigation {
            *lock(&app.missing_script) = page.and_then(Result::err).map(compressed_anyway);
        }
        let coding = page.and_then(Result::ok);
        headers::for_browser(response.headers_mut(), visit, is_upgraded, coding.is_some());
        match coding {
            Some(coding) => response.map(|body| html::rewrite(body, coding, purpose, visit)),
            None => response,
        }
    }
}

fn compressed_anyway(method: &str) -> String {
    format!(
        "This page cannot be tuned or pointed at: its server was asked for no compression, and used {method}. Turn \
         that off in the dev server, or use gzip."
    )
}

/// The frame may not leave the app, so a redirect to another site would leave it blank. The reply's cookies are kept,
/// since a sign-in needs them when it comes back.
fn offer_a_tab(response: &mut Response, visit: &Visit) {
    let Some(address) = headers::other_site(response.headers(), visit).map(escape_html) else { return };
    let page = format!(
        "<!doctype html><html lang=\"en\"><title>Another site</title><p>The app leads to another site, which cannot be \
         shown here. Finish there in a tab, and then come back.<p><a href=\"{address}\" target=\"_blank\" \
         rel=\"noreferrer\">{address}</a>"
    );
    (*response.status_mut(), *response.body_mut()) = (StatusCode::OK, page.into());
    let headers = response.headers_mut();
    headers.remove(header::CONTENT_ENCODING);
    headers.insert(header::CONTENT_TYPE, HeaderValue::from_static("text/html; charset=utf-8"));
}

/// A browser that is shown this tries again by itself.
fn not_answering(target: &Target) -> Response {
    let headers = [(header::REFRESH, "1"), (header::CACHE_CONTROL, "no-store")];
    (StatusCode::BAD_GATEWAY, headers, format!("{} is not answering.", target.origin())).into_response()
}

async fn join(browser: OnUpgrade, app: OnUpgrade) {
    if let Ok((browser, app)) = tokio::try_join!(browser, app) {
        tokio::io::copy_bidirectional(&mut TokioIo::new(browser), &mut TokioIo::new(app)).await.ok();
    }
}
