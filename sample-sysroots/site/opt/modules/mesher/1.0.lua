depends_on("hdf5/1.10")
prepend_path("PATH", "/opt/apps/mesher/1.0/bin")
prepend_path("LD_LIBRARY_PATH", "/opt/apps/mesher/1.0/lib")
