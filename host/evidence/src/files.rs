//! Reads the files that a spec names. This runs in the agent's own process: the hub opens only library folders.

use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use agentui_base::asset::Asset;
use agentui_base::{clock, id, text_file};
use agentui_core::content::diff::Git;
use agentui_core::content::source::Provenance;
use agentui_core::content::unseen;
use agentui_core::limits::{
    CALL_FILE_BYTES, CALL_IMAGE_BYTES, COMPUTED_MODULE_BYTES, CONTEXT_BYTES, FILE_BYTES, IMAGE_BYTES, MOCK_UP_BYTES,
    megabytes,
};
use agentui_core::spec::{Files, ImageSource, ModuleSource};

use crate::{Cancellation, computed, diagram, git};

/// For trying the diagrams of one call.
const LONGEST_ON_DIAGRAMS: Duration = Duration::from_secs(10);
/// Plain text, so that it is a page only on the route that confines it.
pub const MOCK_UP_TYPE: &str = "text/plain; charset=utf-8";
const NO_FILES: &str = "files cannot be read in this conversation; put the content in the call";

/// Which files a call may name.
#[derive(Debug, Clone, Copy, PartialEq)]
enum Reach {
    Anywhere,
    /// For a saved widget, which may come from a stranger's repository.
    InsideBase,
    Nowhere,
}

pub struct LocalFiles<'a> {
    /// Where relative paths start.
    base: &'a Path,
    reach: Reach,
    cancellation: Cancellation,
    text_bytes: usize,
    asset_bytes: usize,
    context_bytes: usize,
    time_on_diagrams: Duration,
    pub assets: Vec<Asset>,
}

impl<'a> LocalFiles<'a> {
    pub fn anywhere(project: &'a Path, cancellation: Cancellation) -> Self {
        Self { cancellation, ..Self::new(project, Reach::Anywhere) }
    }

    pub fn confined_to(folder: &'a Path) -> Self {
        Self::new(folder, Reach::InsideBase)
    }

    /// Takes only what the call itself holds.
    pub fn nowhere() -> Self {
        Self::new(Path::new(""), Reach::Nowhere)
    }

    fn new(base: &'a Path, reach: Reach) -> Self {
        let (cancellation, time_on_diagrams, assets) = Default::default();
        Self { base, reach, cancellation, text_bytes: 0, asset_bytes: 0, context_bytes: 0, time_on_diagrams, assets }
    }

    fn resolve(&self, path: &str) -> PathBuf {
        path.strip_prefix("~/")
            .zip(std::env::home_dir())
            .map_or_else(|| self.base.join(path), |(rest, home)| home.join(rest))
    }

    fn checkout(&self, request: &Git) -> PathBuf {
        request.cwd.as_deref().map_or_else(|| self.base.to_owned(), |cwd| self.resolve(cwd))
    }

    fn count(&mut self, text: String, from: String) -> Result<(String, Provenance), String> {
        self.text_bytes += text.len();
        within(self.text_bytes, CALL_FILE_BYTES)
            .map_err(|message| format!("with the files before it, {message} a call"))?;
        Ok((text, Provenance { from, at: clock::now() }))
    }

    fn count_asset(&mut self, bytes: &[u8]) -> Result<(), String> {
        self.asset_bytes += bytes.len();
        within(self.asset_bytes, CALL_IMAGE_BYTES)
            .map_err(|message| format!("with the images and modules before it, {message} a call"))
    }

    fn has_asset(&self, id: &str) -> bool {
        self.assets.iter().any(|asset| asset.id == id)
    }

    fn read(&self, path: &str, limit: usize) -> Result<Vec<u8>, String> {
        let path = self.resolve(path);
        let is_inside = || Some(path.canonicalize().ok()?.starts_with(self.base.canonicalize().ok()?));
        match self.reach {
            Reach::Nowhere => return Err(NO_FILES.to_owned()),
            Reach::InsideBase if is_inside() != Some(true) => {
                return Err(format!("{} is not a file inside the widget's folder", path.display()));
            }
            Reach::InsideBase | Reach::Anywhere => {}
        }
        let cannot_read = |error| format!("cannot read {}: {error}", path.display());
        // Asked before opening, since opening a pipe would wait for ever.
        let file = fs::metadata(&path).map_err(cannot_read)?;
        if !file.is_file() {
            return Err(format!("{} is not an ordinary file", path.display()));
        }
        within(file.len() as usize, limit)?;
        let mut bytes = Vec::new();
        fs::File::open(&path)
            .and_then(|file| file.take(limit as u64 + 1).read_to_end(&mut bytes))
            .map_err(cannot_read)?;
        within(bytes.len(), limit).map(|()| bytes)
    }
}

impl Files for LocalFiles<'_> {
    fn text(&mut self, path: &str) -> Result<(String, Provenance), String> {
        let text = text_file::decode(self.read(path, FILE_BYTES)?, path).map_err(|invalid| invalid.0)?;
        self.count(text, path.to_owned())
    }

    fn source_text(&mut self, path: &str) -> Result<(String, Provenance), String> {
        let text = decode_source(&self.read(path, FILE_BYTES)?);
        self.count(text, path.to_owned())
    }

    fn image_beside(&mut self, document: &str, relative_path: &str) -> Result<String, String> {
        let real = |path: &Path| path.canonicalize().map_err(|error| format!("cannot read {relative_path}: {error}"));
        let document = real(&self.resolve(document))?;
        let folder = document.parent().unwrap_or(&document);
        let repository = folder.ancestors().find(|folder| folder.join(".git").exists()).unwrap_or(folder);
        let image = real(&folder.join(relative_path))?;
        match image.to_str().filter(|_| image.starts_with(repository)) {
            Some(path) => self.image(ImageSource::Path(path)),
            None => Err(format!("{relative_path} is outside the document's repository")),
        }
    }

    fn mock_up(&mut self, path: &str) -> Result<String, String> {
        let html = text_file::decode(self.read(path, MOCK_UP_BYTES)?, path).map_err(|invalid| invalid.0)?;
        if !html.trim_start().starts_with('<') {
            return Err(format!("{path} is not HTML, since it does not begin with a tag"));
        }
        self.count_asset(html.as_bytes())?;
        let id = id::digest(html.as_bytes(), 16);
        self.assets.push(Asset { id: id.clone(), media_type: MOCK_UP_TYPE.to_owned(), bytes: html.into_bytes() });
        Ok(id)
    }

    fn try_diagram(&mut self, source: &str) -> Result<(), String> {
        // The page draws the rest all the same, and shows the source of any that fails.
        if self.time_on_diagrams >= LONGEST_ON_DIAGRAMS {
            return Ok(());
        }
        let started = Instant::now();
        let drawn = diagram::draw(source, false);
        self.time_on_diagrams += started.elapsed();
        drawn.map(drop).map_err(|error| format!("{error:#}"))
    }

    fn git_diff(&mut self, request: &Git) -> Result<(String, Provenance), String> {
        match self.reach {
            Reach::Nowhere => return Err(NO_FILES.to_owned()),
            Reach::InsideBase => return Err("a saved widget cannot read a checkout".to_owned()),
            Reach::Anywhere => {}
        }
        let checkout = self.checkout(request);
        let text = git::diff(&checkout, request, &self.cancellation).map_err(|error| format!("{error:#}"))?;
        let only = if request.paths.is_empty() { String::new() } else { format!(", only {}", request.paths.join(" ")) };
        self.count(text, format!("git {} in {}{only}", request.revision, checkout.display()))
    }

    fn git_context(&mut self, request: &Git, diff: &str) -> Vec<String> {
        let mut names = Vec::new();
        for pack in git::context(&self.checkout(request), request, diff, &self.cancellation) {
            if self.context_bytes + pack.len() > CONTEXT_BYTES {
                break;
            }
            self.context_bytes += pack.len();
            let id = id::for_blob(pack.as_bytes());
            if !self.has_asset(&id) {
                self.assets.push(Asset {
                    id: id.clone(),
                    media_type: "text/plain".to_owned(),
                    bytes: pack.into_bytes(),
                });
            }
            names.push(id);
        }
        names
    }

    fn image(&mut self, source: ImageSource) -> Result<String, String> {
        let bytes = match source {
            ImageSource::Path(path) => self.read(path, IMAGE_BYTES)?,
            ImageSource::DataUri(uri) => decode_data_uri(uri).ok_or("the data URI cannot be decoded")?,
        };
        within(bytes.len(), IMAGE_BYTES)?;
        let media_type = image_type(&bytes).ok_or("this is not a PNG, JPEG, GIF, WebP, AVIF, BMP or SVG image")?;
        // Counted each time that it is named, because each time it is read and drawn.
        self.count_asset(&bytes)?;
        // Named by content, so an image that is sent again is the same image.
        let id = id::digest(&bytes, 16);
        if !self.has_asset(&id) {
            self.assets.push(Asset { id: id.clone(), media_type: media_type.to_owned(), bytes });
        }
        Ok(id)
    }

    fn module(&mut self, source: ModuleSource) -> Result<(String, Option<Provenance>), String> {
        let (written, read) = match source {
            ModuleSource::Text(text) => (text.as_bytes().to_vec(), None),
            ModuleSource::Path(path) => {
                (self.read(path, COMPUTED_MODULE_BYTES)?, Some(Provenance { from: path.to_owned(), at: clock::now() }))
            }
        };
        within(written.len(), COMPUTED_MODULE_BYTES)?;
        let bytes = computed::assemble(written)?;
        // Named by content, so blocks that share a module share its copy.
        let id = id::digest(&bytes, 16);
        if !self.has_asset(&id) {
            self.count_asset(&bytes)?;
            self.assets.push(Asset { id: id.clone(), media_type: computed::MEDIA_TYPE.to_owned(), bytes });
        }
        Ok((id, read))
    }
}

/// Code or a diff. Git passes on each file's own bytes, and one old file must not keep a change from being reviewed.
pub fn decode_source(bytes: &[u8]) -> String {
    text_file::decode_with(bytes, unseen::stand_in)
}

fn within(size: usize, limit: usize) -> Result<(), String> {
    if size <= limit { Ok(()) } else { Err(format!("found {}; the limit is {}", megabytes(size), megabytes(limit))) }
}

pub fn decode_data_uri(uri: &str) -> Option<Vec<u8>> {
    // In a URL "#" would start a fragment, but in hand-written SVG it starts a colour.
    Some(data_url::DataUrl::process(&uri.replace('#', "%23")).ok()?.decode_to_vec().ok()?.0)
}

/// Goes by the bytes, so that a name or a declared type cannot pass anything else off as an image.
pub fn image_type(bytes: &[u8]) -> Option<&'static str> {
    const DRAWABLE: [&str; 6] = ["image/png", "image/jpeg", "image/gif", "image/webp", "image/avif", "image/bmp"];
    let raster = infer::get(bytes).map(|kind| kind.mime_type()).filter(|found| DRAWABLE.contains(found));
    let start = String::from_utf8_lossy(&bytes[..bytes.len().min(4096)]);
    let first_element = start.split('<').skip(1).find(|tag| tag.starts_with(char::is_alphabetic));
    let is_markup = start.trim_start_matches('\u{feff}').trim_start().starts_with('<');
    raster.or((is_markup && first_element.is_some_and(|tag| tag.starts_with("svg"))).then_some("image/svg+xml"))
}
