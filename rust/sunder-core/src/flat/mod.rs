//! Destruction in 2D.
