/** Loads and plans, put as text for people and as JSON for scripts. */
package io.starwright.ops.report;
