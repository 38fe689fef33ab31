/** The messages that loads send, and their way out. */
package io.starwright.routes.mail;
