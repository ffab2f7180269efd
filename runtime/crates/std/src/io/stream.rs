use super::{ErrorKind, Result};
use alloc_crate::vec::Vec;
use core::{fmt, mem};

/// Takes steps until `length` bytes are done. A step is told how many are, and says how many more it did.
fn complete(length: usize, if_stuck: ErrorKind, mut step: impl FnMut(usize) -> Result<usize>) -> Result<()> {
    let mut done = 0;
    while done < length {
        match step(done) {
            Ok(0) => return Err(if_stuck.into()),
            Ok(count) => done += count,
            Err(error) if error.kind() == ErrorKind::Interrupted => {}
            Err(error) => return Err(error),
        }
    }
    Ok(())
}

pub trait Read {
    fn read(&mut self, into: &mut [u8]) -> Result<usize>;

    fn read_exact(&mut self, into: &mut [u8]) -> Result<()> {
        complete(into.len(), ErrorKind::UnexpectedEof, |done| self.read(&mut into[done..]))
    }

    fn by_ref(&mut self) -> &mut Self
    where
        Self: Sized,
    {
        self
    }
}

pub trait Write {
    fn write(&mut self, bytes: &[u8]) -> Result<usize>;
    fn flush(&mut self) -> Result<()>;

    fn write_all(&mut self, bytes: &[u8]) -> Result<()> {
        complete(bytes.len(), ErrorKind::WriteZero, |done| self.write(&bytes[done..]))
    }

    fn write_fmt(&mut self, text: fmt::Arguments<'_>) -> Result<()> {
        let mut sink = TextSink { bytes: self, outcome: Ok(()) };
        let is_formatted = fmt::write(&mut sink, text).is_ok();
        assert!(is_formatted || sink.outcome.is_err(), "a formatting trait implementation returned an error");
        sink.outcome
    }

    fn by_ref(&mut self) -> &mut Self
    where
        Self: Sized,
    {
        self
    }
}

struct TextSink<'a, W: ?Sized> {
    bytes: &'a mut W,
    outcome: Result<()>,
}

impl<W: Write + ?Sized> fmt::Write for TextSink<'_, W> {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.bytes.write_all(text.as_bytes()).map_err(|error| {
            self.outcome = Err(error);
            fmt::Error
        })
    }
}

impl<R: Read + ?Sized> Read for &mut R {
    fn read(&mut self, into: &mut [u8]) -> Result<usize> {
        R::read(self, into)
    }

    fn read_exact(&mut self, into: &mut [u8]) -> Result<()> {
        R::read_exact(self, into)
    }
}

impl<W: Write + ?Sized> Write for &mut W {
    fn write(&mut self, bytes: &[u8]) -> Result<usize> {
        W::write(self, bytes)
    }

    fn flush(&mut self) -> Result<()> {
        W::flush(self)
    }

    fn write_all(&mut self, bytes: &[u8]) -> Result<()> {
        W::write_all(self, bytes)
    }
}

impl Read for &[u8] {
    fn read(&mut self, into: &mut [u8]) -> Result<usize> {
        let count = into.len().min(self.len());
        into[..count].copy_from_slice(&self[..count]);
        *self = &self[count..];
        Ok(count)
    }
}

impl Write for &mut [u8] {
    fn write(&mut self, mut bytes: &[u8]) -> Result<usize> {
        let count = bytes.read(self)?;
        *self = &mut mem::take(self)[count..];
        Ok(count)
    }

    fn flush(&mut self) -> Result<()> {
        Ok(())
    }
}

impl Write for Vec<u8> {
    fn write(&mut self, bytes: &[u8]) -> Result<usize> {
        self.extend_from_slice(bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> Result<()> {
        Ok(())
    }
}

/// Bytes with a position in them.
#[derive(Clone, Debug, Default, Eq, PartialEq)]
pub struct Cursor<T> {
    bytes: T,
    position: u64,
}

impl<T> Cursor<T> {
    pub const fn new(bytes: T) -> Self {
        Self { bytes, position: 0 }
    }

    pub fn into_inner(self) -> T {
        self.bytes
    }

    pub const fn get_ref(&self) -> &T {
        &self.bytes
    }

    pub const fn get_mut(&mut self) -> &mut T {
        &mut self.bytes
    }

    pub const fn position(&self) -> u64 {
        self.position
    }

    pub const fn set_position(&mut self, position: u64) {
        self.position = position;
    }
}

impl<T: AsRef<[u8]>> Read for Cursor<T> {
    fn read(&mut self, into: &mut [u8]) -> Result<usize> {
        let count = self.bytes.as_ref().get(self.position as usize..).unwrap_or(&[]).read(into)?;
        self.position += count as u64;
        Ok(count)
    }
}

impl Write for Cursor<&mut [u8]> {
    fn write(&mut self, bytes: &[u8]) -> Result<usize> {
        let count = self.bytes.get_mut(self.position as usize..).unwrap_or(&mut []).write(bytes)?;
        self.position += count as u64;
        Ok(count)
    }

    fn flush(&mut self) -> Result<()> {
        Ok(())
    }
}
