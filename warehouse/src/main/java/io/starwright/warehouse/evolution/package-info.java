/**
 * Compares the model with the one that the warehouse was loaded under, and carries stored data
 * over.
 */
package io.starwright.warehouse.evolution;
