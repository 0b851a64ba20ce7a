<edges><edge id="we" from="w" to="e" numLanes="2" speed="30"/><edge id="ew" from="e" to="w" numLanes="2" speed="30"/></edges>
