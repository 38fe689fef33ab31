/** Bridges: hierarchies, and many-to-many relations with weights. */
package io.starwright.warehouse.bridge;
