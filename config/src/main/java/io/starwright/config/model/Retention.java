package io.starwright.config.model;

import java.time.Duration;

/**
 * How long the by-products of loads are kept.
 *
 * @param undoLoads how many of the newest published loads can be undone
 * @param quarantine for resolved quarantine entries and screen events; open entries stay
 */
public record Retention(
    int undoLoads, Duration archive, Duration quarantine, Duration workflowHistory) {}
