//! How a site was found at the last round of background work.

#[derive(Clone, Default)]
pub struct SiteHealth {
    pub tenant: String,
    /// The site could be opened, and its watch ran.
    pub open: bool,
    /// Neither its clock nor its store has stopped releases.
    pub releasing: bool,
    pub unacknowledged_alerts: usize,
}
