//! A web site on this machine, which notes every request.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use jiff::Timestamp;
use tiny_http::{Header, Request, Response, Server};

#[derive(Clone, Default)]
pub struct Page {
    pub status: u16,
    pub headers: Vec<(&'static str, String)>,
    pub body: Vec<u8>,
}

impl Page {
    pub fn of(body: impl Into<Vec<u8>>) -> Self {
        Self { status: 200, headers: Vec::new(), body: body.into() }
    }

    pub fn status(status: u16) -> Self {
        Self { status, ..Self::default() }
    }

    /// One that never comes.
    pub fn hanging() -> Self {
        Self::status(0)
    }

    pub fn with(mut self, name: &'static str, value: &str) -> Self {
        self.headers.push((name, value.into()));
        self
    }

    pub fn article(text: &str) -> Self {
        let filler = "The report was published this morning, and it runs to several pages of tables and notes.";
        let body = format!(
            "<nav><a href=/>Menu</a></nav><article><p>{text}</p><p>{filler}</p></article><script>code()</script>"
        );
        Self::of(format!("<!doctype html><title>Page</title><body>{body}"))
            .with("Content-Type", "text/html; charset=utf-8")
    }
}

#[derive(Clone)]
pub struct Call {
    pub path: String,
    pub agent: String,
    pub status: u16,
    pub at: Timestamp,
}

#[derive(Default)]
struct State {
    /// Each path's pages are given in turn, and the last again and again.
    pages: HashMap<String, Vec<Page>>,
    calls: Vec<Call>,
    unanswered: Vec<Request>,
}

pub struct Site {
    pub address: String,
    server: Arc<Server>,
    state: Arc<(Mutex<State>, std::sync::Condvar)>,
}

impl Site {
    #[expect(clippy::disallowed_methods, reason = "tests are not built for wasm")]
    pub fn start() -> Self {
        let (server, state) = (Arc::new(Server::http("127.0.0.1:0").unwrap()), Arc::default());
        let site = Self {
            address: format!("http://{}", server.server_addr()),
            server: server.clone(),
            state: Arc::clone(&state),
        };
        std::thread::spawn(move || {
            for request in server.incoming_requests() {
                state.0.lock().unwrap().answer(request);
                state.1.notify_all();
            }
        });
        site
    }

    pub fn serve(&self, path: &str, page: Page) {
        self.serve_in_turn(path, vec![page]);
    }

    pub fn serve_in_turn(&self, path: &str, pages: Vec<Page>) {
        self.state.0.lock().unwrap().pages.insert(path.into(), pages);
    }

    /// Those since the last time that this was asked.
    pub fn calls(&self) -> Vec<Call> {
        std::mem::take(&mut self.state.0.lock().unwrap().calls)
    }

    pub fn paths(&self) -> Vec<String> {
        self.calls().into_iter().map(|call| call.path).collect()
    }

    pub fn wait_for(&self, path: &str) {
        let is_awaited = |state: &mut State| state.calls.iter().all(|call| call.path != path);
        drop(self.state.1.wait_while(self.state.0.lock().unwrap(), is_awaited));
    }
}

impl Drop for Site {
    fn drop(&mut self) {
        self.server.unblock();
    }
}

impl State {
    fn answer(&mut self, request: Request) {
        let header = |name: &'static str| {
            Some(request.headers().iter().find(|header| header.field.equiv(name))?.value.to_string())
        };
        let next = |pages: &mut Vec<Page>| if pages.len() > 1 { pages.remove(0) } else { pages[0].clone() };
        let mut page = self.pages.get_mut(request.url()).map_or(Page::status(404), next);
        let conditions = [("ETag", header("If-None-Match")), ("Last-Modified", header("If-Modified-Since"))];
        if conditions.into_iter().any(|(name, value)| value.is_some_and(|value| page.headers.contains(&(name, value))))
        {
            page = Page::status(304);
        }
        let agent = header("User-Agent").unwrap_or_default();
        self.calls.push(Call { path: request.url().into(), agent, status: page.status, at: Timestamp::now() });
        if page.status == 0 {
            return self.unanswered.push(request);
        }
        let mut response = Response::from_data(page.body).with_status_code(page.status);
        page.headers.iter().for_each(|(name, value)| response.add_header(Header::from_bytes(*name, &**value).unwrap()));
        request.respond(response).ok();
    }
}

/// Items of a title, a link and any more elements.
pub fn rss(items: &[(&str, &str, &str)]) -> Page {
    let item = |(title, link, more): &(&str, &str, &str)| {
        format!("<item><title>{title}</title><link>{link}</link>{more}</item>")
    };
    let items: String = items.iter().map(item).collect();
    Page::of(format!("<?xml version=\"1.0\"?><rss version=\"2.0\"><channel><title>Wire</title>{items}</channel></rss>"))
}
