depends_on("hdf5/1.14")
prepend_path("PATH", "/opt/apps/netcdf/4.9/bin")
prepend_path("LD_LIBRARY_PATH", "/opt/apps/netcdf/4.9/lib")
