//! The SQLite file: opening it, and its format.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use reqwest::Url;
use rusqlite::config::DbConfig;
use rusqlite::{Connection, ErrorCode, OpenFlags, Transaction, TransactionBehavior};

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

/// How long one attempt waits for a lock. The store decides whether to make another.
const BUSY_TIMEOUT: Duration = Duration::from_millis(250);
/// The size of the write-ahead log at which it is moved into the database.
const CHECKPOINT_BYTES: u64 = 256 << 10;

pub type Fallible<T> = Result<T, Box<dyn std::error::Error>>;

pub struct Database {
    pub connection: Connection,
    path: PathBuf,
    /// Why the file could be opened only for reading.
    unwritable: Option<String>,
}

impl Database {
    /// Opens a file that exists.
    pub fn open(path: &Path) -> Fallible<Self> {
        // SQLite gives a meaning of its own to some relative names, such as `:memory:`.
        let path = path.canonicalize()?;
        let (connection, unwritable) = match connect(&path, OpenFlags::SQLITE_OPEN_READ_WRITE) {
            Ok(connection) => (connection, None),
            Err(error) if is_busy(&error) => return Err(error.into()),
            Err(error) => match connect_without_writing(&path) {
                Some(connection) => (connection, Some(error.to_string())),
                None => return Err(error.into()),
            },
        };
        Ok(Self {
            connection,
            path,
            unwritable,
        })
    }

    /// Whether the file is still empty. Fails unless it is that, or in a format that we know.
    pub fn is_blank(&self) -> Fallible<bool> {
        let header = "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_schema)
                      FROM pragma_application_id, pragma_user_version";
        match self.connection.query_row(header, [], |row| <(i32, i32, i64)>::try_from(row))? {
            (0, 0, 0) => Ok(true),
            (APPLICATION_ID, FORMAT, _) => Ok(false),
            (APPLICATION_ID, format, _) if format > FORMAT => Err(format!(
                "it has format version {format}, newer than the {FORMAT} that this hookrun reads; upgrade hookrun"
            ).into()),
            _ => Err("it is another program's database; pass another file to --state".into()),
        }
    }

    /// Makes the tables in a blank file.
    pub fn set_up(&self) -> Fallible<()> {
        // The user may have made the empty file. SQLite gives its log the same permissions.
        #[cfg(unix)]
        fs::set_permissions(
            &self.path,
            std::os::unix::fs::PermissionsExt::from_mode(0o600),
        )?;
        self.connection.pragma_update(None, "journal_mode", "WAL")?;
        let transaction = self.begin()?;
        if self.is_blank()? {
            transaction.execute_batch(TABLES)?;
            transaction.pragma_update(None, "application_id", APPLICATION_ID)?;
            transaction.pragma_update(None, "user_version", FORMAT)?;
        }
        Ok(transaction.commit()?)
    }

    /// Takes the write lock.
    pub fn begin(&self) -> Fallible<Transaction<'_>> {
        if let Some(cause) = &self.unwritable {
            return Err(format!("it can only be read: {cause}").into());
        }
        if fs::metadata(write_ahead_log(&self.path)).is_ok_and(|log| log.len() >= CHECKPOINT_BYTES)
        {
            self.connection
                .set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, false)?;
        }
        let immediate = TransactionBehavior::Immediate;
        Ok(Transaction::new_unchecked(&self.connection, immediate)?)
    }
}

fn connect(name: impl AsRef<Path>, flags: OpenFlags) -> rusqlite::Result<Connection> {
    let connection = Connection::open_with_flags(name, flags)?;
    connection.busy_timeout(BUSY_TIMEOUT)?;
    // The last process to leave would checkpoint, and wait for the disk, after every event.
    connection.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true)?;
    // This is also the first read of the file.
    connection.execute_batch("PRAGMA synchronous = NORMAL; PRAGMA foreign_keys = ON")?;
    Ok(connection)
}

/// Even a reader writes an index to the `-shm` file, which a full disk may have no room for. With
/// `readonly_shm`, SQLite builds that index in memory.
fn connect_without_writing(path: &Path) -> Option<Connection> {
    let mut uri = Url::from_file_path(path).ok()?;
    uri.set_query(Some("readonly_shm=1"));
    let flags = OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_URI;
    connect(uri.as_str(), flags).ok()
}

pub fn is_busy(error: &(dyn std::error::Error + 'static)) -> bool {
    let error = error.downcast_ref::<rusqlite::Error>();
    error.and_then(rusqlite::Error::sqlite_error_code) == Some(ErrorCode::DatabaseBusy)
}

pub fn write_ahead_log(database: &Path) -> PathBuf {
    let mut log = database.as_os_str().to_owned();
    log.push("-wal");
    log.into()
}
