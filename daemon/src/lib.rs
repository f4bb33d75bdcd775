//! Answers hook events for one repository.
