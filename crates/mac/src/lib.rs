//! Message authentication by hash chains: the group-key protocol, TESLA and a stand-in for 2FLIP.
