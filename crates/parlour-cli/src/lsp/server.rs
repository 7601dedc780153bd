//! The server's state, and all that it says unasked.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::mpsc::Sender;

use lsp_server::{ErrorCode, Message, Notification, Request, RequestId, Response};
use parlour::study::TestResult;
use parlour::tools::editor::{Edit, Finding, Manuscript};
use serde_json::{Value, json};
use url::Url;

use super::Input;
use super::answers::{RUN_TEST, Refusal, capabilities};
use super::background::{Background, Done, Job, Work};
use super::worlds::{Document, OpenWorld, name_of, root_of, uri_of};
use crate::commands::test::rate_text;
use crate::editing::finding;
use crate::failure::{Failure, Outcome};

/// The protocol's numbers for how much a message or a problem matters.
const ERROR: u8 = 1;
const WARNING: u8 = 2;
const INFORMATION: u8 = 3;
const ADD_THE_LINE: &str = "Add the line";

pub struct Server {
    /// By their paths.
    pub documents: BTreeMap<String, Document>,
    pub worlds: BTreeMap<PathBuf, OpenWorld>,
    pub is_shut_down: bool,
    /// What the client can do.
    client: Value,
    workspaces: Vec<PathBuf>,
    background: Background,
    /// By address, as the client has them.
    published: BTreeMap<String, Vec<Value>>,
    requests: i32,
    /// By the request in which it was offered: a `renamed` line's world, file and text.
    offers: BTreeMap<RequestId, (PathBuf, String, String)>,
    /// What is to follow the answer in hand.
    pub next_offer: Option<(PathBuf, String, String)>,
}

fn send(message: impl Into<Message>) -> Outcome {
    message.into().write(&mut io::stdout().lock()).map_err(Failure::of_output)
}

fn tell(kind: u8, message: &str) -> Outcome {
    send(Notification::new("window/showMessage".to_owned(), json!({"type": kind, "message": message})))
}

pub fn diagnostic(finding: &Finding) -> Value {
    let range = finding.place.as_ref().map(|place| place.range).unwrap_or_default();
    let message = Vec::from_iter([&finding.message].into_iter().chain(&finding.help).map(String::as_str)).join("\n");
    json!({"range": range, "severity": if finding.is_error { ERROR } else { WARNING }, "source": "parlour", "message": message})
}

impl Server {
    pub fn new(done: Sender<Input>) -> Self {
        Self {
            documents: BTreeMap::new(),
            worlds: BTreeMap::new(),
            is_shut_down: false,
            client: Value::Null,
            workspaces: Vec::new(),
            background: Background::new(done),
            published: BTreeMap::new(),
            requests: 0,
            offers: BTreeMap::new(),
            next_offer: None,
        }
    }

    fn ask(&mut self, method: &str, params: Value) -> Outcome<RequestId> {
        self.requests += 1;
        send(Request::new(self.requests.into(), method.to_owned(), params)).map(|()| self.requests.into())
    }

    pub fn uri_of(&self, file: &str) -> Option<String> {
        self.documents.get(file).map(|document| document.uri.clone()).or_else(|| uri_of(file))
    }

    pub fn workspace_edit(&self, edits: &[Edit]) -> Value {
        let mut changes = BTreeMap::<_, Vec<_>>::new();
        for Edit { place, text } in edits {
            if let Some(uri) = self.uri_of(&place.file) {
                changes.entry(uri).or_default().push(json!({"range": place.range, "newText": text}));
            }
        }
        json!({"changes": changes})
    }

    pub fn receive(&mut self, message: Message) -> Outcome {
        match message {
            Message::Request(Request { id, method, params }) => {
                let answer = catch_unwind(AssertUnwindSafe(|| self.reply(&method, &params)));
                let fault = |_| {
                    Err(Refusal(ErrorCode::InternalError, "Parlour has a fault here; its log says where".to_owned()))
                };
                send(match answer.unwrap_or_else(fault) {
                    Ok(result) => Response::new_ok(id, result),
                    Err(Refusal(code, message)) => Response::new_err(id, code as i32, message),
                })?;
                self.next_offer.take().map_or(Ok(()), |offer| self.offer_line(offer))
            }
            Message::Notification(Notification { method, params }) => self.note(&method, &params),
            Message::Response(Response { id, response_result }) => {
                let is_taken = response_result.is_ok_and(|choice| choice["title"] == ADD_THE_LINE);
                let Some((root, file, line)) = self.offers.remove(&id).filter(|_| is_taken) else { return Ok(()) };
                self.read_files();
                let edit = self.worlds.get(&root).and_then(|world| world.manuscript.appending(&file, &line));
                self.ask("workspace/applyEdit", json!({"label": line, "edit": self.workspace_edit(edit.as_slice())}))
                    .map(drop)
            }
        }
    }

    fn offer_line(&mut self, offer: (PathBuf, String, String)) -> Outcome {
        let message = format!("Saves that have the old name need `{}`.", offer.2.replace('\n', "` and `"));
        let actions = [json!({"title": ADD_THE_LINE}), json!({"title": "There are no saves"})];
        let id = self
            .ask("window/showMessageRequest", json!({"type": INFORMATION, "message": message, "actions": actions}))?;
        self.offers.insert(id, offer);
        Ok(())
    }

    fn reply(&mut self, method: &str, params: &Value) -> Result<Value, Refusal> {
        match method {
            _ if self.is_shut_down => Err(Refusal(ErrorCode::InvalidRequest, "the server has shut down".to_owned())),
            "initialize" => {
                let folders = params["workspaceFolders"].as_array().into_iter().flatten().map(|folder| &folder["uri"]);
                let paths = folders
                    .chain([&params["rootUri"]])
                    .filter_map(|uri| Url::parse(uri.as_str()?).ok()?.to_file_path().ok());
                (self.workspaces, self.client) = (paths.collect(), params["capabilities"].clone());
                Ok(
                    json!({"capabilities": capabilities(), "serverInfo": {"name": "parlour", "version": env!("CARGO_PKG_VERSION")}}),
                )
            }
            "shutdown" => {
                self.is_shut_down = true;
                Ok(Value::Null)
            }
            "workspace/executeCommand" if params["command"] == RUN_TEST => {
                let [uri, name] = [0, 1].map(|at| params["arguments"][at].as_str().unwrap_or_default());
                let root = self.documents.get(&name_of(uri)).ok_or_else(Refusal::not_open)?.root.clone();
                self.read_files();
                self.background.test(self.job(&root), name.to_owned());
                Ok(Value::Null)
            }
            _ => self.answer(method, params),
        }
    }

    fn note(&mut self, method: &str, params: &Value) -> Outcome {
        let uri = params["textDocument"]["uri"].as_str().unwrap_or_default();
        let name = name_of(uri);
        match method {
            "initialized" if self.client["workspace"]["didChangeWatchedFiles"]["dynamicRegistration"] == true => {
                let options = json!({"watchers": [{"globPattern": "**/*.{parlour,po,csv,tsv,tmx,tmj,tsx,tsj,aiml}"}]});
                let watching =
                    json!({"id": "files", "method": "workspace/didChangeWatchedFiles", "registerOptions": options});
                self.ask("client/registerCapability", json!({"registrations": [watching]}))?;
            }
            "textDocument/didOpen" => {
                let text = params["textDocument"]["text"].as_str().unwrap_or_default().to_owned();
                // An editor may have dropped the problems of a file that it closed.
                self.published.remove(uri);
                self.documents.insert(name, Document { uri: uri.to_owned(), root: PathBuf::new(), text });
                self.read_files();
            }
            "textDocument/didChange" => {
                let text = params["contentChanges"].as_array().and_then(|changes| changes.last()?["text"].as_str());
                if let Some((document, text)) = self.documents.get_mut(&name).zip(text)
                    && let Some(world) = self.worlds.get_mut(&document.root)
                {
                    text.clone_into(&mut document.text);
                    world.edit(world.manuscript.with_text(&name, text.to_owned()));
                }
            }
            "textDocument/didClose" => {
                self.documents.remove(&name);
                self.read_files();
            }
            "textDocument/didSave" | "workspace/didChangeWatchedFiles" => self.read_files(),
            _ => {}
        }
        Ok(())
    }

    /// Finds each open file's world again, and reads what is not open from disk.
    pub fn read_files(&mut self) {
        for (name, document) in &mut self.documents {
            document.root = root_of(Path::new(name), &self.workspaces);
        }
        let roots = BTreeSet::from_iter(self.documents.values().map(|document| document.root.clone()));
        self.worlds.retain(|root, _| roots.contains(root));
        for root in roots {
            self.worlds.entry(root.clone()).or_default().read(&root, &self.documents);
        }
    }

    fn job(&self, root: &Path) -> Job {
        let (version, manuscript) =
            self.worlds.get(root).map(|world| (world.version, world.manuscript.clone())).unwrap_or_default();
        Job { root: root.to_owned(), version, manuscript }
    }

    /// Checks what has been edited, and tells the client of any change in the problems.
    pub fn catch_up(&mut self) -> Outcome {
        for (root, world) in self.worlds.iter_mut().filter(|(_, world)| world.is_stale) {
            let revised = catch_unwind(AssertUnwindSafe(|| world.draft.revised(world.manuscript.clone())));
            (world.draft, world.is_stale) = (revised.unwrap_or_default(), false);
            self.background.check(Job {
                root: root.clone(),
                version: world.version,
                manuscript: world.manuscript.clone(),
            });
        }
        self.publish()
    }

    fn publish(&mut self) -> Outcome {
        let mut all = BTreeMap::<_, Vec<_>>::from_iter(
            self.documents.values().map(|document| (document.uri.clone(), Vec::new())),
        );
        for (root, world) in &self.worlds {
            let first_open =
                self.documents.values().find(|document| document.root == *root).map(|document| &document.uri);
            for finding in world.draft.findings.iter().chain(world.failures.values().flatten()) {
                match finding.place.as_ref().and_then(|place| self.uri_of(&place.file)) {
                    Some(uri) => all.entry(uri).or_default().push(diagnostic(finding)),
                    // It is with the world as a whole, or in one of the engine's own files.
                    None if let Some(uri) = first_open => {
                        let home = finding
                            .place
                            .as_ref()
                            .map(|place| format!("{}:{}: ", place.file, place.range.start.line + 1));
                        let moved = Finding {
                            place: None,
                            message: home.unwrap_or_default() + &finding.message,
                            ..finding.clone()
                        };
                        all.entry(uri.clone()).or_default().push(diagnostic(&moved));
                    }
                    None => {}
                }
            }
        }
        for uri in BTreeSet::from_iter(all.keys().chain(self.published.keys())) {
            if all.get(uri) != self.published.get(uri) {
                let params = json!({"uri": uri, "diagnostics": all.get(uri).unwrap_or(&Vec::new())});
                send(Notification::new("textDocument/publishDiagnostics".to_owned(), params))?;
            }
        }
        self.published = all;
        Ok(())
    }

    pub fn take(&mut self, Done(Job { root, version, manuscript }, work): Done) -> Outcome {
        let Some(world) = self.worlds.get_mut(&root) else { return Ok(()) };
        let is_current = version == world.version && manuscript.files().eq(world.manuscript.files());
        match work {
            Work::Checked(draft) if is_current => (world.draft, world.is_stale) = (draft, false),
            Work::Rehearsed(rehearsal) if is_current => {
                world.rehearsal = Some((manuscript, rehearsal));
                if self.client["workspace"]["inlayHint"]["refreshSupport"] == true {
                    self.ask("workspace/inlayHint/refresh", Value::Null)?;
                }
            }
            Work::Checked(_) | Work::Rehearsed(_) => {}
            Work::Tested(Err(error)) => tell(ERROR, &format!("The test cannot run: {error}"))?,
            Work::Tested(Ok(results)) => {
                for result in results {
                    tell(if result.failures.is_empty() { INFORMATION } else { ERROR }, &verdict(&result))?;
                    if is_current {
                        world.failures.insert(result.name.clone(), failures(&manuscript, &result));
                    }
                }
            }
        }
        Ok(())
    }
}

fn failures(manuscript: &Manuscript, result: &TestResult) -> Vec<Finding> {
    result.failures.iter().map(|failure| finding(manuscript, failure)).collect()
}

fn verdict(result: &TestResult) -> String {
    let rate = result.rate.as_ref().map(|rate| format!(" It held in {}.", rate_text(rate))).unwrap_or_default();
    match result.failures.first() {
        None => format!("“{}” passed.{rate}", result.name),
        Some(failure) => format!("“{}” failed: {}.{rate}", result.name, failure.message),
    }
}
