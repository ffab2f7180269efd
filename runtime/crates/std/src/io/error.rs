use alloc_crate::boxed::Box;
use core::{error, fmt};

pub type Result<T> = core::result::Result<T, Error>;

type Cause = dyn error::Error + Send + Sync;

/// The kinds that make sense without an operating system, and those that libraries commonly name.
#[derive(Clone, Copy, Debug, Eq, Hash, Ord, PartialEq, PartialOrd)]
#[non_exhaustive]
pub enum ErrorKind {
    NotFound,
    PermissionDenied,
    BrokenPipe,
    WouldBlock,
    InvalidInput,
    InvalidData,
    TimedOut,
    WriteZero,
    Interrupted,
    Unsupported,
    UnexpectedEof,
    OutOfMemory,
    Other,
}

#[derive(Debug)]
pub struct Error {
    kind: ErrorKind,
    cause: Option<Box<Cause>>,
}

impl Error {
    pub fn new<E: Into<Box<Cause>>>(kind: ErrorKind, cause: E) -> Self {
        Self { kind, cause: Some(cause.into()) }
    }

    pub fn other<E: Into<Box<Cause>>>(cause: E) -> Self {
        Self::new(ErrorKind::Other, cause)
    }

    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    pub fn raw_os_error(&self) -> Option<i32> {
        None
    }

    pub fn get_ref(&self) -> Option<&Cause> {
        self.cause.as_deref()
    }

    pub fn into_inner(self) -> Option<Box<Cause>> {
        self.cause
    }
}

impl From<ErrorKind> for Error {
    fn from(kind: ErrorKind) -> Self {
        Self { kind, cause: None }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.cause {
            Some(cause) => fmt::Display::fmt(cause, out),
            None => fmt::Debug::fmt(&self.kind, out),
        }
    }
}

impl error::Error for Error {}
