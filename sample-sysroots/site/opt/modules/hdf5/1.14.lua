prepend_path("PATH", "/opt/apps/hdf5/1.14/bin")
prepend_path("LD_LIBRARY_PATH", "/opt/apps/hdf5/1.14/lib")
