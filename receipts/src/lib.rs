//! The receipt record, redaction, the journal and its queries.
