/** The one-file viewer is built with this in place of the slicer's worker. */
export default undefined;
