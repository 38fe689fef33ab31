/**
 * A process that owns a project for good: it follows the schedules, and does the work that people
 * ask for, one piece at a time.
 */
package io.starwright.workflows.server;
