//! Throwaway homes and repositories for the black-box tests.
