//! Where bash 3.2, which is `/bin/sh` and `/bin/bash` on macOS, ends a `$( )`.
//!
//! It looks for the closing parenthesis without knowing of heredocs. So a `)` or a quote in a
//! heredoc's body can move the end, and turn text that is data elsewhere into commands.

/// Whether bash 3.2 may run something other than what we read. `text` is all that follows `$(`,
/// and the substitution takes its first `length` bytes, with the `)`.
pub(super) fn may_misread(text: &str, length: usize) -> bool {
    // Whether it sees comments depends on the quoting around the substitution.
    [false, true].into_iter().any(|sees_comments| {
        match end_of_substitution(text.as_bytes(), sees_comments) {
            Some(end) => end != length,
            // That is a syntax error, and nothing runs. With another `)` ahead we do not rely on it.
            None => text.get(length..).is_none_or(|rest| rest.contains(')')),
        }
    })
}

fn end_of_substitution(text: &[u8], sees_comments: bool) -> Option<usize> {
    /// Stands for the end of `$'…'`, in which a backslash escapes.
    const ESCAPING_QUOTE: u8 = b'$';
    let mut awaited = vec![b')'];
    let (mut bytes, mut previous) = (text.iter().copied().enumerate(), b'(');
    while let Some((at, byte)) = bytes.next() {
        match (*awaited.last()?, byte) {
            (ESCAPING_QUOTE, b'\'') => _ = awaited.pop(),
            (closer, _) if closer == byte && closer != ESCAPING_QUOTE => _ = awaited.pop(),
            (b'\'' | b'\n', _) => {}
            (_, b'\\') => _ = bytes.next(),
            (ESCAPING_QUOTE | b'`', _) => {}
            (b'"', b'(') if previous == b'$' => awaited.push(b')'),
            (b'"', b'{') if previous == b'$' => awaited.push(b'}'),
            (b'"', b'[') if previous == b'$' => awaited.push(b']'),
            (_, b'`') => awaited.push(byte),
            (b'"', _) => {}
            (_, b'\'') if previous == b'$' => awaited.push(ESCAPING_QUOTE),
            (_, b'\'' | b'"') => awaited.push(byte),
            (b')', b'(') => awaited.push(b')'),
            (b')', b'#') if sees_comments && previous.is_ascii_whitespace() => awaited.push(b'\n'),
            _ => {}
        }
        if awaited.is_empty() {
            return Some(at + 1);
        }
        previous = byte;
    }
    None
}

#[cfg(test)]
mod tests {
    use super::may_misread;

    fn misreads(body: &str, after: &str) -> bool {
        let inside = format!("cat <<'EOF'\n{body}\nEOF\n)");
        may_misread(&format!("{inside}\"{after}"), inside.len())
    }

    #[test]
    fn a_body_that_moves_the_end_is_doubted() {
        for body in [
            "1) stop calling `x`",
            "'(' and ) `x`",
            "\\( ) $(x)",
            "# (\n) `x`",
        ] {
            assert!(misreads(body, ""), "{body}");
        }
        assert!(misreads("don't", " && echo 'a ) `x`'"));
    }

    #[test]
    fn an_ordinary_message_is_not() {
        for body in [
            "feat(api): add `get()` (see #12)",
            "## Summary\n- say \"a)\" (twice)",
            "Don't retry (it hangs)",
        ] {
            assert!(!misreads(body, " && git status"), "{body}");
        }
    }
}
