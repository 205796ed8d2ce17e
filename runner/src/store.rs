//! Each session's state and tool results, in SQLite.

use std::fs::{self, DirBuilder, OpenOptions};
use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use hookgen::internal::text::diagnostic::{Error, Result};
use rusqlite::config::DbConfig;
use rusqlite::{
    Connection, ErrorCode, OpenFlags, OptionalExtension, Transaction, TransactionBehavior,
};
use serde_json::{Map, Value};

/// "hkrn", in the file's header.
const APPLICATION_ID: i32 = 0x686b_726e;
/// The `user_version` of the newest format. A later release must open every earlier one.
const FORMAT: i32 = 1;
const TABLES: &str = "
    CREATE TABLE sessions (id TEXT PRIMARY KEY, last_seen INTEGER NOT NULL) WITHOUT ROWID;
    CREATE INDEX sessions_by_age ON sessions (last_seen);
    CREATE TABLE states (
        session TEXT NOT NULL REFERENCES sessions ON DELETE CASCADE,
        rule TEXT NOT NULL,
        json TEXT NOT NULL,
        PRIMARY KEY (session, rule));
    CREATE TABLE results (
        sequence INTEGER PRIMARY KEY,
        session TEXT NOT NULL REFERENCES sessions ON DELETE CASCADE,
        tool TEXT NOT NULL,
        json TEXT NOT NULL,
        UNIQUE (session, tool));";

const IDLE_SECONDS: i64 = 30 * 24 * 60 * 60;
const MAX_STATE_BYTES: usize = 1 << 20;
const LOCK_TIMEOUT: Duration = Duration::from_secs(30);
/// The size of the write-ahead log at which it is moved into the database.
const CHECKPOINT_BYTES: u64 = 256 << 10;

pub type State = Map<String, Value>;
type Fallible<T> = std::result::Result<T, Box<dyn std::error::Error>>;

pub struct Store {
    db: Connection,
    path: PathBuf,
}

/// The right to write. Dropping it undoes what was written.
pub struct Lock<'a> {
    store: &'a Store,
    transaction: Transaction<'a>,
}

impl Store {
    /// Opens the database, and creates it if need be.
    pub fn open(path: &Path) -> Result<Self> {
        attempt(path, || {
            create_private(path)?;
            let store = Self::connect(path)?;
            if store.is_blank()? {
                store.set_up()?;
            }
            Ok(store)
        })
    }

    /// Opens the database, if anything has been stored yet.
    pub fn open_existing(path: &Path) -> Result<Option<Self>> {
        attempt(path, || {
            if !path.try_exists()? {
                return Ok(None);
            }
            let store = Self::connect(path)?;
            Ok((!store.is_blank()?).then_some(store))
        })
    }

    fn connect(path: &Path) -> Fallible<Self> {
        // SQLite gives a meaning of its own to some relative names, such as `:memory:`.
        let path = std::path::absolute(path)?;
        let db = Connection::open_with_flags(&path, OpenFlags::SQLITE_OPEN_READ_WRITE)?;
        db.busy_timeout(LOCK_TIMEOUT)?;
        db.execute_batch("PRAGMA synchronous = NORMAL; PRAGMA foreign_keys = ON")?;
        // The last process to leave would checkpoint, and wait for the disk, after every event.
        let mut log = path.canonicalize()?.into_os_string();
        log.push("-wal");
        let short = !fs::metadata(log).is_ok_and(|log| log.len() >= CHECKPOINT_BYTES);
        db.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, short)?;
        Ok(Self { db, path })
    }

    /// Whether the file is still empty. Fails unless it is that, or in a format that we know.
    fn is_blank(&self) -> Fallible<bool> {
        let header = "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_schema)
                      FROM pragma_application_id, pragma_user_version";
        match self.db.query_row(header, [], |row| <(i32, i32, i64)>::try_from(row))? {
            (0, 0, 0) => Ok(true),
            (APPLICATION_ID, FORMAT, _) => Ok(false),
            (APPLICATION_ID, format, _) if format > FORMAT => Err(format!(
                "it has format version {format}, newer than the {FORMAT} that this hookrun reads; upgrade hookrun"
            ).into()),
            _ => Err("it is another program's database; pass another file to --state".into()),
        }
    }

    fn set_up(&self) -> Fallible<()> {
        // The user may have made the empty file. SQLite gives its log the same permissions.
        #[cfg(unix)]
        fs::set_permissions(
            &self.path,
            std::os::unix::fs::PermissionsExt::from_mode(0o600),
        )?;
        // SQLite does not wait for the lock that this change needs.
        let deadline = Instant::now() + LOCK_TIMEOUT;
        while let Err(error) = self.db.pragma_update(None, "journal_mode", "WAL") {
            if error.sqlite_error_code() != Some(ErrorCode::DatabaseBusy)
                || Instant::now() > deadline
            {
                return Err(error.into());
            }
            std::thread::sleep(Duration::from_millis(5));
        }
        let transaction = self.begin()?;
        if self.is_blank()? {
            self.db.execute_batch(TABLES)?;
            self.db
                .pragma_update(None, "application_id", APPLICATION_ID)?;
            self.db.pragma_update(None, "user_version", FORMAT)?;
        }
        Ok(transaction.commit()?)
    }

    fn begin(&self) -> rusqlite::Result<Transaction<'_>> {
        Transaction::new_unchecked(&self.db, TransactionBehavior::Immediate)
    }

    /// Notes that `session` is alive and what a tool returned in it, and forgets idle sessions.
    pub fn record(&self, session: &str, result: Option<(&str, Value)>) -> Result<()> {
        attempt(&self.path, || {
            let result = result.map(|(tool, value)| (tool, value.to_string()));
            let transaction = self.begin()?;
            self.db.execute(
                "DELETE FROM sessions WHERE last_seen < unixepoch() - ?",
                [IDLE_SECONDS],
            )?;
            self.db.execute(
                "INSERT INTO sessions VALUES (?, unixepoch())
                 ON CONFLICT DO UPDATE SET last_seen = excluded.last_seen",
                [session],
            )?;
            if let Some((tool, json)) = result {
                self.db.execute(
                    "REPLACE INTO results (session, tool, json) VALUES (?, ?, ?)",
                    [session, tool, &json],
                )?;
            }
            Ok(transaction.commit()?)
        })
    }

    /// The latest result of each tool as JSON text, newest first.
    pub fn results(&self, session: &str) -> Result<Vec<(String, String)>> {
        let query = "SELECT tool, json FROM results WHERE session = ? ORDER BY sequence DESC";
        attempt(&self.path, || self.pairs(query, [session]))
    }

    /// What a rule has stored, which is nothing before its first `setState`.
    pub fn state(&self, session: &str, rule: &str) -> Result<State> {
        attempt(&self.path, || {
            let query = "SELECT json FROM states WHERE session = ? AND rule = ?";
            let json: Option<String> = self
                .db
                .query_row(query, [session, rule], |row| row.get(0))
                .optional()?;
            Ok(serde_json::from_str(json.as_deref().unwrap_or("{}"))?)
        })
    }

    /// The state of every rule, by the rule's name.
    pub fn states(&self, session: &str) -> Result<Map<String, Value>> {
        let query = "SELECT rule, json FROM states JOIN sessions ON id = session
                     WHERE session = ? AND last_seen >= unixepoch() - ?";
        attempt(&self.path, || {
            let rows = self.pairs(query, (session, IDLE_SECONDS))?.into_iter();
            rows.map(|(rule, json)| Ok((rule, serde_json::from_str(&json)?)))
                .collect()
        })
    }

    fn pairs(&self, query: &str, params: impl rusqlite::Params) -> Fallible<Vec<(String, String)>> {
        let mut statement = self.db.prepare(query)?;
        let rows = statement.query_map(params, |row| row.try_into())?;
        Ok(rows.collect::<rusqlite::Result<_>>()?)
    }

    /// Waits until no other process is writing. What is read under the lock stays current.
    pub fn lock(&self) -> Result<Lock<'_>> {
        let transaction = attempt(&self.path, || Ok(self.begin()?))?;
        Ok(Lock {
            store: self,
            transaction,
        })
    }
}

impl Lock<'_> {
    /// Replaces a rule's state, and lets go of the lock.
    pub fn save(self, session: &str, rule: &str, state: State) -> Result<()> {
        let json = Value::Object(state).to_string();
        if json.len() > MAX_STATE_BYTES {
            let limit = MAX_STATE_BYTES >> 20;
            return Err(Error::new(format!(
                "the state would be larger than the limit of {limit} MiB"
            )));
        }
        if serde_json::from_str::<State>(&json).is_err() {
            return Err(Error::new(
                "the state would be nested too deep to read again",
            ));
        }
        attempt(&self.store.path, || {
            self.transaction.execute(
                "REPLACE INTO states VALUES (?, ?, ?)",
                [session, rule, &json],
            )?;
            Ok(self.transaction.commit()?)
        })
    }
}

fn attempt<T>(path: &Path, work: impl FnOnce() -> Fallible<T>) -> Result<T> {
    work().map_err(|error| Error::io("use the state database", path, error))
}

/// Makes sure that the file exists. What this creates is open to this user alone.
fn create_private(path: &Path) -> io::Result<()> {
    let (mut folder, mut file) = (DirBuilder::new(), OpenOptions::new());
    #[cfg(unix)]
    {
        use std::os::unix::fs::{DirBuilderExt, OpenOptionsExt};
        folder.mode(0o700);
        file.mode(0o600);
    }
    if let Some(parent) = path.parent() {
        folder.recursive(true).create(parent)?;
    }
    file.read(true)
        .write(true)
        .create(true)
        .truncate(false)
        .open(path)
        .map(drop)
}
