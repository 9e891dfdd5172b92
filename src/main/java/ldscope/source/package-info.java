/** Opens folders, archives, images, snapshots and remote machines. */
package ldscope.source;
