//! What stands in the way of navigation.
