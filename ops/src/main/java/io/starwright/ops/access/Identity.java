package io.starwright.ops.access;

import io.starwright.config.model.ConsoleSettings;

/** Whoever is behind a request. */
public record Identity(String name, ConsoleSettings.Role role) {}
