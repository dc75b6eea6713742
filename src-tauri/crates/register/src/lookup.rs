//! Looking records up, in the store or as they once were.

use aval_runtime::StoreError;
use aval_runtime::store::Db;
use serde_json::Value;

use crate::Kind;

pub(crate) trait Records: Copy {
    fn one(self, kind: Kind<'_>, id: &str) -> Result<Option<(Value, u64)>, StoreError>;
    fn under(self, kind: Kind<'_>, key: &str) -> Result<Vec<(Value, u64)>, StoreError>;
}

impl Records for Db<'_> {
    fn one(self, kind: Kind<'_>, id: &str) -> Result<Option<(Value, u64)>, StoreError> {
        self.record(kind.name(), id)
    }

    fn under(self, kind: Kind<'_>, key: &str) -> Result<Vec<(Value, u64)>, StoreError> {
        self.records(kind.name(), key)
    }
}
