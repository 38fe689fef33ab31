package io.starwright.config.model;

/** SQL that a user wrote, with its line in the model file. */
public record Snippet(String sql, int line) {}
