/** Drafts a model from a profile: which tables are facts, which dimensions, and how they join. */
package io.starwright.warehouse.modelling;
