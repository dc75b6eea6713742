//! Gives the window the same screens that a server sends to a browser.

use std::borrow::Cow;

use tauri::utils::assets::{AssetKey, AssetsIter, CspHash};
use tauri::{Assets, Runtime};

pub struct Screens;

impl<R: Runtime> Assets<R> for Screens {
    fn get(&self, key: &AssetKey) -> Option<Cow<'_, [u8]>> {
        aval_shipped::screen(key.as_ref().trim_start_matches('/'))
    }

    /// The window asks for each file by name, and never for the list.
    fn iter(&self) -> Box<AssetsIter<'_>> {
        Box::new(std::iter::empty())
    }

    /// The page has no inline script or style for the security policy to allow.
    fn csp_hashes(&self, _: &AssetKey) -> Box<dyn Iterator<Item = CspHash<'_>> + '_> {
        Box::new(std::iter::empty())
    }
}
