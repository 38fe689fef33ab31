/** Operators' decisions: checking them, recording them, and publishing what follows from them. */
package io.starwright.warehouse.decision;
