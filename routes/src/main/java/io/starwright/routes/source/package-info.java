/**
 * Fetches what cannot be read where it lies: databases, other machines' files, archives and other
 * formats.
 */
package io.starwright.routes.source;
