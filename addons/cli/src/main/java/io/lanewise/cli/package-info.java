/** The {@code lanewise} command. Its interface is the command line; {@link Main} starts it. */
@NullMarked
package io.lanewise.cli;

import org.jspecify.annotations.NullMarked;
