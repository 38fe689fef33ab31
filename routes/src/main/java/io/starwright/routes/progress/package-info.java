/** What work under way tells whoever is watching. */
package io.starwright.routes.progress;
