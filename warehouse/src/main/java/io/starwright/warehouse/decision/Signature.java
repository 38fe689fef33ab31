package io.starwright.warehouse.decision;

/** Who decides, and why. */
public record Signature(String by, String reason) {}
