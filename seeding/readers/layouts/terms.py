"""What each release asks of those who use it, by the name of its layout."""

_GROUPLENS = "Harper and Konstan (2015), The MovieLens Datasets, doi:10.1145/2827872"
_GENOME = "Vig, Sen and Riedl (2012), The Tag Genome, doi:10.1145/2362394.2362395"
_HETREC = "Cantador, Brusilovsky and Kuflik (2011), HetRec 2011"

TAGMAPS = "TagMaps' Flickr tables"

TERMS = {
    "MovieLens": (
        f"MovieLens's data is for non-commercial research. Publications must cite {_GROUPLENS}, "
        f"and for its genome {_GENOME}. Share what comes from it only as its README allows: "
        "some releases, such as ml-10m, need GroupLens's permission."
    ),
    "Tag Genome 2021": (
        "The Tag Genome of 2021 is under CC BY-NC 3.0: for non-commercial use, with credit to "
        f"Kotkov, Maslov and Neovius (2021) and to {_GENOME}."
    ),
    "HetRec MovieLens": (
        f"HetRec's MovieLens data is for non-commercial use. Credit GroupLens and {_HETREC}."
    ),
    "HetRec Last.fm": (
        "HetRec's Last.fm data is for non-commercial use. Cite Last.fm (https://www.last.fm), "
        f"and perhaps {_HETREC}."
    ),
    "citeulike-a": (
        "For citeulike-a, cite Wang, Chen and Li (2013), Collaborative Topic Regression with "
        "Social Regularization for Tag Recommendation."
    ),
    "Stack Exchange": (
        "Stack Exchange's posts are under CC BY-SA: whoever shows or shares them must credit "
        "the site and their authors, and keep that licence."
    ),
    TAGMAPS: (
        "The Flickr data that TagMaps publishes is under CC BY: whoever shows or shares it must "
        "credit Flickr's members."
    ),
}

# One line, for the foot of the pages that participants and members see.
CREDITS = {
    "MovieLens": "Film data from MovieLens, by GroupLens.",
    "Tag Genome 2021": "Film data from the Tag Genome of 2021, by GroupLens (CC BY-NC 3.0).",
    "HetRec MovieLens": "Film data from MovieLens, by GroupLens, through HetRec 2011.",
    "HetRec Last.fm": "Music data from Last.fm (www.last.fm), through HetRec 2011.",
    "citeulike-a": "Article data from CiteULike, collected by Wang, Chen and Li.",
    "Stack Exchange": "Posts from Stack Exchange, by its contributors (CC BY-SA).",
    TAGMAPS: "Photo data from Flickr, by its members (CC BY), collected for TagMaps.",
}
