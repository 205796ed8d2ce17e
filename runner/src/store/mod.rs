//! Each session's state and tool results.
//!
//! The database is opened on first use, and reading takes no write lock. So a locked file or a full
//! disk stops only what has to write.

mod database;

use std::cell::{Cell, OnceCell};
use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use hookgen::internal::text::diagnostic::{Error, Result};
use rusqlite::{Connection, Params, Row, Transaction};
use serde_json::{Map, Value};

use self::database::{Database, Fallible};
use crate::private;

const IDLE_SECONDS: i64 = 30 * 24 * 60 * 60;
/// How stale a session's time of last use may get before an event renews it.
const RENEW_SECONDS: i64 = 60;
const MAX_STATE_BYTES: usize = 1 << 20;
const LOCK_TIMEOUT: Duration = Duration::from_secs(30);
/// In a hurry, how long to wait for a lock under which nothing gets written.
const STALL_TIMEOUT: Duration = Duration::from_secs(2);

pub type State = Map<String, Value>;

pub struct Store {
    /// Absent if the user has no state directory and named no file.
    path: Option<PathBuf>,
    database: OnceCell<Database>,
    has_tables: Cell<bool>,
    hurried: Cell<bool>,
    /// Once one wait for the lock has run out, no other is begun.
    gave_up: Cell<bool>,
}

/// The right to write. Dropping it undoes what was written.
pub struct Lock<'a> {
    store: &'a Store,
    transaction: Transaction<'a>,
}

pub struct Session {
    pub id: String,
    /// Unix seconds.
    pub last_seen: i64,
    /// The names of the rules that have state in it, separated by commas.
    pub rules: String,
}

impl Store {
    pub fn new(path: Option<PathBuf>) -> Self {
        Self {
            path,
            database: OnceCell::new(),
            has_tables: Cell::new(false),
            hurried: Cell::new(false),
            gave_up: Cell::new(false),
        }
    }

    pub fn path(&self) -> Result<&Path> {
        let path = self.path.as_deref();
        path.ok_or_else(|| Error::new("this user has no state directory; pass --state"))
    }

    /// From now on something else is waiting, such as an answer for the agent. The store still
    /// queues behind other writers, but soon gives up on a lock that is stuck.
    pub fn hurry(&self) {
        self.hurried.set(true);
    }

    /// The sessions that have not expired, newest first.
    pub fn sessions(&self) -> Result<Vec<Session>> {
        let query = "SELECT id, last_seen, coalesce(group_concat(rule, ', ' ORDER BY rule), '')
                     FROM sessions LEFT JOIN states ON id = session
                     WHERE last_seen >= unixepoch() - ? GROUP BY id ORDER BY last_seen DESC, id";
        self.rows(query, [IDLE_SECONDS], |row| {
            let (id, last_seen, rules) = row.try_into()?;
            Ok(Session {
                id,
                last_seen,
                rules,
            })
        })
    }

    /// The latest result of each tool as JSON text, newest first.
    pub fn results(&self, session: &str) -> Result<Vec<(String, String)>> {
        let query = "SELECT tool, json FROM results JOIN sessions ON id = session
                     WHERE session = ? AND last_seen >= unixepoch() - ? ORDER BY sequence DESC";
        self.rows(query, (session, IDLE_SECONDS), |row| Ok(row.try_into()?))
    }

    /// What a rule has stored, which is nothing before its first `setState`.
    pub fn state(&self, session: &str, rule: &str) -> Result<State> {
        let query = "SELECT json FROM states JOIN sessions ON id = session
                     WHERE session = ? AND rule = ? AND last_seen >= unixepoch() - ?";
        let mut found = self.rows(query, (session, rule, IDLE_SECONDS), |row| parse(row, 0))?;
        Ok(found.pop().unwrap_or_default())
    }

    /// The state of every rule, by the rule's name.
    pub fn states(&self, session: &str) -> Result<Map<String, Value>> {
        let query = "SELECT rule, json FROM states JOIN sessions ON id = session
                     WHERE session = ? AND last_seen >= unixepoch() - ?";
        let state = |row: &Row<'_>| Ok((row.get(0)?, parse(row, 1)?.into()));
        Ok(Map::from_iter(self.rows(
            query,
            (session, IDLE_SECONDS),
            state,
        )?))
    }

    /// Waits until no other process is writing. What is read under the lock stays current.
    pub fn lock(&self) -> Result<Lock<'_>> {
        let transaction = self.patiently(|path| self.writer(path)?.begin())?;
        Ok(Lock {
            store: self,
            transaction,
        })
    }

    /// Notes what a tool returned in a session.
    pub fn record(&self, session: &str, tool: &str, json: &str) -> Result<()> {
        let insert = "REPLACE INTO results (session, tool, json) VALUES (?, ?, ?)";
        self.lock()?.commit(insert, [session, tool, json])
    }

    /// Keeps a session from expiring. This is not worth waiting for, since a later event will do.
    pub fn keep(&self, session: &str) -> Result<()> {
        let path = self.path()?;
        let attempt = || -> Fallible<()> {
            let database = self.writer(path)?;
            let recent = "SELECT 1 FROM sessions WHERE id = ? AND last_seen >= unixepoch() - ?";
            let mut recent = database.connection.prepare(recent)?;
            if !recent.exists((session, RENEW_SECONDS))? {
                let transaction = database.begin()?;
                renew(&transaction, session)?;
                transaction.commit()?;
            }
            Ok(())
        };
        match attempt() {
            Err(error) if !database::is_busy(&*error) => Err(unusable(path, error)),
            _ => Ok(()),
        }
    }

    fn rows<T>(
        &self,
        query: &str,
        params: impl Params + Copy,
        read: impl Fn(&Row<'_>) -> Fallible<T>,
    ) -> Result<Vec<T>> {
        self.patiently(|path| match self.reader(path)? {
            Some(database) => {
                let mut statement = database.connection.prepare(query)?;
                statement.query_and_then(params, &read)?.collect()
            }
            None => Ok(Vec::new()),
        })
    }

    /// The database, if anything has been stored yet.
    fn reader(&self, path: &Path) -> Fallible<Option<&Database>> {
        if self.database.get().is_none() && !path.try_exists()? {
            return Ok(None);
        }
        let database = self.database(path)?;
        self.has_tables
            .set(self.has_tables.get() || !database.is_blank()?);
        Ok(self.has_tables.get().then_some(database))
    }

    /// The database, which is created if need be.
    fn writer(&self, path: &Path) -> Fallible<&Database> {
        if let Some(database) = self.reader(path)? {
            return Ok(database);
        }
        if self.database.get().is_none() {
            private::open(path)?;
        }
        let database = self.database(path)?;
        database.set_up()?;
        Ok(database)
    }

    fn database(&self, path: &Path) -> Fallible<&Database> {
        match self.database.get() {
            Some(database) => Ok(database),
            None => Database::open(path).map(|database| self.database.get_or_init(|| database)),
        }
    }

    /// Repeats `work` while the database is locked.
    fn patiently<T>(&self, work: impl Fn(&Path) -> Fallible<T>) -> Result<T> {
        let path = self.path()?;
        let start = Instant::now();
        let (mut last_write, mut last_progress) = (None, start);
        loop {
            match work(path) {
                Err(error) if database::is_busy(&*error) && !self.gave_up.get() => {}
                result => return result.map_err(|error| unusable(path, error)),
            }
            let log = path
                .canonicalize()
                .map(|path| database::write_ahead_log(&path));
            let written = log.and_then(fs::metadata).and_then(|log| log.modified());
            if written.as_ref().ok() != last_write.as_ref() {
                (last_write, last_progress) = (written.ok(), Instant::now());
            }
            let stalled = self.hurried.get() && last_progress.elapsed() > STALL_TIMEOUT;
            self.gave_up.set(stalled || start.elapsed() > LOCK_TIMEOUT);
            // Some steps of setting up a new file fail at once, without SQLite's own wait.
            std::thread::sleep(Duration::from_millis(5));
        }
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
        self.commit(
            "REPLACE INTO states VALUES (?, ?, ?)",
            [session, rule, &json],
        )
    }

    /// Writes one row, whose first value is its session.
    fn commit(self, statement: &str, row: [&str; 3]) -> Result<()> {
        let path = self.store.path()?;
        renew(&self.transaction, row[0])
            .and_then(|()| self.transaction.execute(statement, row))
            .and_then(|_| self.transaction.commit())
            .map_err(|error| unusable(path, error))
    }
}

/// Forgets idle sessions, and notes that this one is alive.
fn renew(connection: &Connection, session: &str) -> rusqlite::Result<()> {
    connection.execute(
        "DELETE FROM sessions WHERE last_seen < unixepoch() - ?",
        [IDLE_SECONDS],
    )?;
    connection.execute(
        "INSERT INTO sessions VALUES (?, unixepoch())
         ON CONFLICT DO UPDATE SET last_seen = excluded.last_seen",
        [session],
    )?;
    Ok(())
}

fn parse(row: &Row<'_>, column: usize) -> Fallible<State> {
    Ok(serde_json::from_str(row.get_ref(column)?.as_str()?)?)
}

fn unusable(path: &Path, cause: impl std::fmt::Display) -> Error {
    Error::io("use the state database", path, cause)
}
